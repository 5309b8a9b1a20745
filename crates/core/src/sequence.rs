//! Endless sequences, written as a list whose end repeats from a given start.

/// The loop start and length of the shortest list that spells the same endless sequence as `children`.
pub fn shortest_loop<T: PartialEq>(children: &[T], mut start: usize) -> (usize, usize) {
    let cycle = &children[start..];
    let repeats =
        |period: &usize| cycle.len().is_multiple_of(*period) && cycle[*period..].iter().zip(cycle).all(|(a, b)| a == b);
    let period = (1..=cycle.len() / 2).find(repeats).unwrap_or(cycle.len());
    while start > 0 && children[start - 1] == children[start - 1 + period] {
        start -= 1;
    }
    (start, start + period)
}
