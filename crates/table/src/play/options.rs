//! The options of a position, in an order that suits a search: the deepest cut of every move comes first.

use nimstrata_core::game::Move;

/// Goes round the moves, and takes from each its next option. It is lazy, since a move may have billions.
#[derive(Debug)]
pub struct Options<'a> {
    position: Vec<u64>,
    /// The moves that may have an option left.
    live: Vec<&'a Move>,
    next_move: usize,
    round: u64,
}

impl<'a> Options<'a> {
    pub fn new(moves: &'a [Move], position: Vec<u64>) -> Self {
        let mut live: Vec<_> = moves.iter().filter(|each| count(each, &position) > 0).collect();
        if matches!(live[..], [Move::Edge { .. }, _, ..]) {
            // A move that leaves few replies is the likeliest to win, and the cheapest to refute.
            let mut replies = vec![0u64; 1 + moves.iter().filter_map(edge).map(|(from, ..)| from).max().unwrap_or(0)];
            for (from, _, weight) in moves.iter().filter_map(edge) {
                replies[from] = replies[from].saturating_add(position[weight]);
            }
            live.sort_by_key(|each| edge(each).map(|(_, to, weight)| replies[to] - position[weight]));
        }
        Self { position, live, next_move: 0, round: 0 }
    }
}

impl Iterator for Options<'_> {
    type Item = Result<Vec<u64>, Overflow>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.next_move == self.live.len() {
            self.round += 1;
            self.next_move = 0;
            self.live.retain(|each| count(each, &self.position) > self.round);
        }
        let each = self.live.get(self.next_move)?;
        self.next_move += 1;
        Some(nth(each, &self.position, self.round).ok_or(Overflow))
    }
}

/// A move would raise an entry above what 64 bits hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a move leads to a number above {}", u64::MAX)]
pub struct Overflow;

fn edge(each: &Move) -> Option<(usize, usize, usize)> {
    match *each {
        Move::Edge { from, to, weight } => Some((from, to, weight)),
        _ => None,
    }
}

/// The number of options that a move gives, or `u64::MAX` if there are more.
pub fn count(each: &Move, position: &[u64]) -> u64 {
    let multiples = |vector: &[i64]| {
        let lowered = vector.iter().zip(position).filter(|(entry, _)| **entry > 0);
        lowered.map(|(&entry, value)| value / entry as u64).min().unwrap_or(0)
    };
    match each {
        Move::Subtract(vector) => multiples(vector).min(1),
        Move::Multiple(vector) => multiples(vector),
        Move::AnyFrom(entries) => {
            let sides = entries.iter().map(|&entry| u128::from(position[entry]) + 1);
            (sides.fold(1, u128::saturating_mul) - 1).try_into().unwrap_or(u64::MAX)
        }
        Move::Edge { from, weight, .. } => position[*weight] * u64::from(position[0] == *from as u64),
    }
}

/// The option of a move with this index, which is below its [`count`].
fn nth(each: &Move, position: &[u64], index: u64) -> Option<Vec<u64>> {
    let mut option = position.to_vec();
    match each {
        Move::Subtract(vector) | Move::Multiple(vector) => {
            let times = i128::from(count(each, position) - index);
            for (value, &entry) in option.iter_mut().zip(vector) {
                *value = i128::from(*value).checked_sub(times * i128::from(entry))?.try_into().ok()?;
            }
        }
        Move::AnyFrom(entries) => {
            let mut digits = index;
            for &entry in entries {
                let side = position[entry].saturating_add(1);
                (option[entry], digits) = (digits % side, digits / side);
            }
        }
        Move::Edge { to, weight, .. } => (option[0], option[*weight]) = (*to as u64, index),
    }
    Some(option)
}
