//! Orders propositions by their part in recent conflicts (VSIDS, of Moskewicz and others), in a binary heap.

const DECAY: f64 = 0.95;
const TOO_HIGH: f64 = 1e100;
const ABSENT: u32 = u32::MAX;

#[derive(Clone)]
pub struct Activity {
    scores: Vec<f64>,
    /// The last value of each proposition, if the search has to give it one.
    last_values: Vec<Option<bool>>,
    heap: Vec<u32>,
    places: Vec<u32>,
    reward: f64,
}

impl Default for Activity {
    fn default() -> Self {
        Self { scores: Vec::new(), last_values: Vec::new(), heap: Vec::new(), places: Vec::new(), reward: 1.0 }
    }
}

impl Activity {
    pub fn grow(&mut self, propositions: usize) {
        self.scores.resize(propositions, 0.0);
        self.last_values.resize(propositions, None);
        self.places.resize(propositions, ABSENT);
    }

    /// Makes `proposition` one of those that are decided.
    pub fn enlist(&mut self, proposition: usize) {
        let last_value = *self.last_values[proposition].get_or_insert(false);
        self.put_back(proposition, last_value);
    }

    /// Takes note that `proposition` has lost its `value`.
    #[inline]
    pub fn put_back(&mut self, proposition: usize, value: bool) {
        let Some(last_value) = &mut self.last_values[proposition] else { return };
        *last_value = value;
        if self.places[proposition] == ABSENT {
            self.heap.push(proposition as u32);
            self.rise(self.heap.len() - 1);
        }
    }

    pub fn reward(&mut self, proposition: usize) {
        self.last_values[proposition].get_or_insert(false);
        self.scores[proposition] += self.reward;
        if self.places[proposition] != ABSENT {
            self.rise(self.places[proposition] as usize);
        }
    }

    /// Makes all rewards so far count for less.
    pub fn age(&mut self) {
        self.reward /= DECAY;
        if self.reward > TOO_HIGH {
            self.scores.iter_mut().chain([&mut self.reward]).for_each(|score| *score /= TOO_HIGH);
        }
    }

    /// The most active proposition that is waiting, and its last value.
    pub fn take_best(&mut self) -> Option<(usize, bool)> {
        let best = *self.heap.first()? as usize;
        let (last, mut place) = (self.heap.pop()?, 0);
        while place < self.heap.len() {
            let mut child = 2 * place + 1;
            child += usize::from(child + 1 < self.heap.len() && self.score(child + 1) > self.score(child));
            if child >= self.heap.len() || self.score(child) <= self.scores[last as usize] {
                self.put(last, place);
                break;
            }
            self.put(self.heap[child], place);
            place = child;
        }
        self.places[best] = ABSENT;
        Some((best, self.last_values[best] == Some(true)))
    }

    fn score(&self, place: usize) -> f64 {
        self.scores[self.heap[place] as usize]
    }

    fn rise(&mut self, mut place: usize) {
        let proposition = self.heap[place];
        while place > 0 && self.score((place - 1) / 2) < self.scores[proposition as usize] {
            self.put(self.heap[(place - 1) / 2], place);
            place = (place - 1) / 2;
        }
        self.put(proposition, place);
    }

    fn put(&mut self, proposition: u32, place: usize) {
        self.heap[place] = proposition;
        self.places[proposition as usize] = place as u32;
    }
}
