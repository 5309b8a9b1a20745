//! Guesses the pretending function of larger heaps from the quotient of smaller ones.
//!
//! A heap is like an old one if it has the same outcome beside every position. Plambeck and Siegel's mex rule decides
//! that from all the ways to reach each element. A few ways are enough for a guess, which the prover then decides.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{Family, HeapRules};

use super::monoid::Monoid;

/// A position, as its element and those of its options.
struct Trial {
    element: usize,
    options: FixedBitSet,
}

/// For each heap of `goal`, the index of one of the first `known` that it seems to be like, if all have one.
///
/// `region` is that of the first `known` heaps, and has no opposing forms.
pub fn guess_twins(
    rules: &HeapRules,
    goal: &Family,
    (region, known): (&Formula, usize),
    budget: &Budget,
) -> Result<Option<Vec<usize>>, Stop> {
    let monoid = &Monoid::of(region, known, budget)?;
    let kinds = (0..known).unique_by(|&heap| monoid.times(0, heap)).collect_vec();
    budget.spend((monoid.order().pow(2) * kinds.len() / 16) as u64)?;
    let options = |heap: usize, twins: &[usize]| {
        let parts = |left: Vec<u32>| left.into_iter().filter_map(|part| Some(twins[goal.index_of(part)?])).collect();
        rules.options(goal.members()[heap]).into_iter().map(parts).collect::<Vec<Vec<usize>>>()
    };
    let mut twins = (0..known).collect_vec();
    let moves = kinds.iter().map(|&heap| (heap, options(heap, &twins))).collect_vec();
    let (trials, p_beside) = explore(monoid, &moves);

    // Beside these elements a heap of the kind is N, with a position in which only a move in that heap can win.
    let must_win = |is_p: &FixedBitSet| -> FixedBitSet {
        let unaided = trials.iter().filter(|trial| !is_p[trial.element] && trial.options.is_disjoint(is_p));
        unaided.map(|trial| trial.element).collect()
    };
    let kinds = kinds.into_iter().map(|heap| (heap, &p_beside[monoid.times(0, heap)]));
    let kinds = kinds.map(|(heap, is_p)| (heap, is_p, must_win(is_p))).collect_vec();
    for heap in known..goal.members().len() {
        let (options, mut wins) = (options(heap, &twins), FixedBitSet::new());
        budget.spend(options.len() as u64)?;
        options.iter().for_each(|parts| wins.union_with(&p_beside[monoid.times_all(0, parts)]));
        match kinds.iter().find(|(_, is_p, must_win)| wins.is_disjoint(is_p) && must_win.is_subset(&wins)) {
            Some(&(twin, ..)) => twins.push(twin),
            None => return Ok(None),
        }
    }
    Ok(Some(twins))
}

/// A shortest position of each element, with and without one more heap. And for each element, those that make it P.
fn explore(monoid: &Monoid, moves: &[(usize, Vec<Vec<usize>>)]) -> (Vec<Trial>, Vec<FixedBitSet>) {
    let those = |keep: &dyn Fn(usize) -> bool| {
        let mut set = FixedBitSet::with_capacity(monoid.order());
        set.extend((0..monoid.order()).filter(|&element| keep(element)));
        set
    };
    let mut trials = vec![Trial { element: 0, options: FixedBitSet::new() }];
    let (mut shortest, mut p_beside) = (vec![0], vec![those(&|element| monoid.is_p[element])]);
    // Elements are numbered in the order in which this search meets them.
    for element in 0..monoid.order() {
        for (heap, own) in moves {
            let in_others = trials[shortest[element]].options.ones().map(|option| monoid.times(option, *heap));
            let options = in_others.chain(own.iter().map(|parts| monoid.times_all(element, parts))).collect();
            let product = monoid.times(element, *heap);
            if product == shortest.len() {
                shortest.push(trials.len());
                p_beside.push(those(&|other| p_beside[element][monoid.times(other, *heap)]));
            }
            trials.push(Trial { element: product, options });
        }
    }
    (trials, p_beside)
}
