//! The parts of the tabulator that small tables do not reach.

use nimstrata_core::budget::Budget;
use nimstrata_core::game::HeapRules;

use super::closure::Closure;
use super::memo::Memo;
use super::space::{Halt, Space, Task};
use super::store::{Head, Set, Store};
use super::worker::Worker;
use crate::Bound;

#[test]
fn a_cache_tells_every_result_from_none_and_survives_resizing() {
    let get = |memo: &Memo, key| memo.reader().get(memo.reader().address(key));
    for (key, result) in [([0, 0], 0), ([0, 1], 1), ([1023, 1023], 1022)] {
        let memo = Memo::new(8, 10).unwrap();
        assert_eq!(get(&memo, key), None);
        memo.put(key, result);
        let keys = (0..1024).flat_map(|first| (0..1024).map(move |second| [first, second]));
        assert!(keys.filter(|&other| get(&memo, other).is_some()).eq([key]));
        assert_eq!(get(&memo.resized(10, 12, &Budget::unlimited()).unwrap(), key), Some(result));
    }
}

#[test]
fn a_collection_keeps_just_what_its_roots_reach() {
    // The same sets each time: a node of each level from each seed, with those of the level below as its children.
    let make = |store: &Store<'_>, seeds: &[usize]| {
        let mut rooms = [0..0, 0..0];
        let mut tower = |seed: usize| {
            (0..3).fold(1, |below, level| {
                let children: Vec<Set> = (0..=seed).map(|count| if count == seed { below } else { 0 }).collect();
                // With two rooms, as with two threads, a child may lie after its parent.
                store.intern(Head::unbounded(level, 0, seed + 1), &children, &mut rooms[level % 2]).unwrap()
            })
        };
        seeds.iter().map(|&seed| tower(seed)).collect::<Vec<_>>()
    };
    let (mut store, budget) = (Store::new(&[0; 3], 14).unwrap(), Budget::unlimited());
    let all = make(&store, &Vec::from_iter(0..40));
    let seeds = [0, 7, 39];
    let roots = seeds.map(|seed| all[seed]);
    let survivors = store.survivors(roots.to_vec(), &budget).unwrap();
    assert_eq!(survivors.count, 2 + 3 * (3 + 9 + 41));
    store.keep(&survivors, &budget).unwrap();
    let renamed = roots.map(|set| survivors.new_name(set));
    assert_eq!(make(&store, &seeds), renamed);
    assert_eq!(make(&store.grown(15, &budget).unwrap(), &seeds), renamed);
}

#[test]
fn the_first_loop_to_overflow_is_the_one_that_is_blamed() {
    let budget = Budget::unlimited();
    let closure = Closure::new(&HeapRules::Octal { digits: vec![0, 3], tail: Vec::new() }, 1..=3, &budget).unwrap();
    let task = Task::new(&closure, &closure.levels(Bound::Depth(0), 3), 0, &budget).unwrap();
    let space = Space::new(&task).unwrap();
    let mut worker = Worker::new(&space);
    let [none, all] = [0, 1].map(|leaf| worker.unbounded(0, 0, &[leaf]).unwrap());
    // The union of two of these overflows on level 1 under one child, and on level 0 under the other.
    let mut with_period = |period: usize, high_first: bool| {
        let pulse = |off, on| [vec![on], vec![off; period - 1]].concat();
        let low = worker.unbounded(0, 0, &pulse(0, 1)).unwrap();
        let [high, low] = [pulse(none, all), vec![low]].map(|children| worker.unbounded(1, 0, &children).unwrap());
        worker.unbounded(2, 0, &if high_first { [high, low] } else { [low, high] }).unwrap()
    };
    let pairs = [false, true].map(|high_first| [37, 41].map(|period| with_period(period, high_first)));
    for (level, [one, other]) in (0..).zip(pairs) {
        assert!(matches!(Worker::new(&space).union(one, other), Err(Halt::Open(blamed)) if blamed == level));
    }
}
