//! Chooses the parities to name, so that each follows from those of the variables by sums of two.

use itertools::Itertools;
use nimstrata_check::Poller;

use crate::query::place;
use crate::verdict::Undecided;

/// The variables whose sum has the parity of some form, in rising order.
pub type Support = Vec<usize>;

/// Two forms whose parities differ in no more variables than this are tied to each other directly.
const NEAR: usize = 2;

fn sum(left: &[usize], right: &[usize]) -> Support {
    left.iter()
        .merge(right)
        .dedup_with_count()
        .filter(|&(count, _)| count == 1)
        .map(|(_, &variable)| variable)
        .collect()
}

/// Adds `wanted` to `named`, which starts with the variables, and then a chain of single steps that leads to each.
pub fn connect(
    named: &mut Vec<Support>,
    wanted: impl Iterator<Item = Support>,
    poller: &mut Poller,
) -> Result<(), Undecided> {
    for support in wanted {
        place(named, support);
    }
    let sums = named.iter().filter(|support| support.len() > 1).cloned().collect_vec();
    let near =
        sums.iter().array_combinations().map(|[left, right]| sum(left, right)).filter(|gap| gap.len() == NEAR).unique();
    let mut waiting = near.chain(sums.iter().cloned()).collect_vec();
    let mut reached = vec![Support::new()];
    loop {
        poller.tick(2 * waiting.len() * reached.len())?;
        let gaps = waiting.iter().enumerate().cartesian_product(&reached);
        let nearest = gaps.map(|((index, to), from)| (sum(from, to), index, from)).min_by_key(|(gap, ..)| gap.len());
        let Some((gap, index, from)) = nearest else { return Ok(()) };
        let mut step = from.clone();
        for variable in gap {
            step = sum(&step, &[variable]);
            place(named, step.clone());
            reached.push(step.clone());
        }
        waiting.swap_remove(index);
    }
}
