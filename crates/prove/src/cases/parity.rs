//! Chooses the parities to name, so that each follows from those of the variables by sums of two.

use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_core::formula::Linear;

use crate::Undecided;
use crate::verdict::Meter;

/// The variables whose sum has the parity of some form, in rising order.
pub type Support = Vec<usize>;

/// Two forms whose parities differ in no more variables than this are tied to each other directly.
const NEAR: usize = 2;

pub fn support(form: &Linear) -> Support {
    form.terms().filter(|(_, coefficient)| *coefficient % 2 != 0).map(|(variable, _)| variable).collect()
}

fn sum(left: &[usize], right: &[usize]) -> Support {
    left.iter()
        .merge(right)
        .dedup_with_count()
        .filter(|&(count, _)| count == 1)
        .map(|(_, &variable)| variable)
        .collect()
}

/// The number of `support` in `named`, which gains it if need be.
pub fn place(named: &mut Vec<Support>, support: Support) -> usize {
    named.iter().position(|other| *other == support).unwrap_or_else(|| {
        named.push(support);
        named.len() - 1
    })
}

/// Adds `wanted` to `named`, which starts with the variables, and then a chain of single steps that leads to each.
pub fn connect(
    named: &mut Vec<Support>,
    wanted: impl Iterator<Item = Support>,
    meter: &mut Meter,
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
        meter.spend(waiting.len() * reached.len() / 4)?;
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

/// The triples of parities that add up to nothing.
pub fn triples(named: &[Support]) -> Vec<[usize; 3]> {
    let numbers: HashMap<&Support, usize> = named.iter().zip(0..).collect();
    let third = |[first, second]: [usize; 2]| {
        numbers
            .get(&sum(&named[first], &named[second]))
            .filter(|&&third| third > second)
            .map(|&third| [first, second, third])
    };
    (0..named.len()).array_combinations().filter_map(third).collect()
}
