; A heap of beans, and a shelf that holds at most three.
; Eat an odd number of beans from the heap, or put one or two on the shelf, or clear the shelf.
(define (domain shelf)
  (:objects ?heap ?shelf)
  (:tercondition (and (= ?heap 0) (= ?shelf 0)))
  (:constraint (and (>= ?heap 0) (>= ?shelf 0) (<= ?shelf 3)))

  (:action eat
    :parameters (?k)
    :precondition (and (<= ?k ?heap) (%= ?k 2 1))      ; k leaves 1 on division by 2
    :effect (assign ?heap (- ?heap ?k)))

  (:action store
    :parameters (?k)
    :precondition (and (> ?k 0) (<= ?k 2) (<= ?k ?heap))
    :effect (and (assign ?heap (- ?heap ?k))
                 (when (<= (+ ?shelf ?k) 3) (assign ?shelf (+ ?shelf ?k)))))   ; beans that do not fit are all lost

  (:action clear
    :parameters ()
    :precondition (> ?shelf 0)
    :effect (assign ?shelf 0)))
