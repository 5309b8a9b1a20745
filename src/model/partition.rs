//! Disjoint sets of subfamilies, each with a value, where a later value covers an earlier one.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use nimstrata_core::game::{Pattern, Split};

/// A value for some of the subfamilies of a split.
#[derive(Clone, Debug)]
pub struct Partition<T> {
    split: Split,
    parts: BTreeMap<Pattern, T>,
    /// The parts of more than one subfamily. Only they can overlap a single subfamily without being it.
    wide: BTreeSet<Pattern>,
}

impl Partition<()> {
    /// The set of the subfamilies in any of `scopes`.
    pub fn covering<'a>(split: &Split, scopes: impl IntoIterator<Item = &'a Pattern>) -> Self {
        let mut set = Self::new(split);
        scopes.into_iter().for_each(|scope| set.insert(scope.clone(), ()));
        set
    }
}

impl<T: Clone> Partition<T> {
    pub fn new(split: &Split) -> Self {
        Self { split: split.clone(), parts: BTreeMap::new(), wide: BTreeSet::new() }
    }

    /// Gives `scope` the value, cutting it out of the parts that held any of it.
    pub fn insert(&mut self, scope: Pattern, value: T) {
        let covered = self.overlapping(&scope).map(|(part, _)| part.clone()).collect_vec();
        for part in covered {
            self.wide.remove(&part);
            let old = self.parts.remove(&part).expect("the part was just listed");
            for rest in without(&self.split, &part, &scope) {
                self.add(rest, old.clone());
            }
        }
        self.add(scope, value);
    }

    /// The parts that share a subfamily with `scope`, in rising order.
    pub fn overlapping<'a>(&'a self, scope: &'a Pattern) -> impl Iterator<Item = (&'a Pattern, &'a T)> {
        let candidates: Box<dyn Iterator<Item = (&Pattern, &T)>> = match self.parts.get_key_value(scope) {
            Some(same) => Box::new(std::iter::once(same)),
            None if is_single(&self.split, scope) => Box::new(self.wide.iter().map(|part| (part, &self.parts[part]))),
            None => Box::new(self.parts.iter()),
        };
        candidates.filter(|(part, _)| intersection(part, scope).is_some())
    }

    /// The same parts, each cut down to `scope`.
    pub fn within<'a>(&'a self, scope: &'a Pattern) -> impl Iterator<Item = (Pattern, &'a T)> {
        self.overlapping(scope).filter_map(|(part, value)| Some((intersection(part, scope)?, value)))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Pattern, &T)> {
        self.parts.iter()
    }

    /// The subfamilies of `scope` that have no value, as few patterns.
    pub fn gaps(&self, scope: &Pattern) -> Vec<Pattern> {
        let mut gaps = Vec::new();
        let mut open = vec![(scope.clone(), self.overlapping(scope).map(|(part, _)| part).collect_vec())];
        while let Some((scope, parts)) = open.pop() {
            // Cutting where most parts were cut gives back the scopes that they were cut from.
            let uses = |&variable: &usize| parts.iter().filter(|part| part.residues[variable].is_some()).count();
            let free = scope.residues.iter().positions(Option::is_none);
            let Some(cut) = free.rev().max_by_key(uses).filter(|variable| uses(variable) > 0) else {
                gaps.extend(parts.is_empty().then_some(scope));
                continue;
            };
            for residue in (0..self.split.moduli[cut]).rev() {
                let inside = parts.iter().copied().filter(|part| part.residues[cut].is_none_or(|own| own == residue));
                open.push((scope.with(cut, Some(residue)), inside.collect()));
            }
        }
        gaps
    }

    fn add(&mut self, scope: Pattern, value: T) {
        if !is_single(&self.split, &scope) {
            self.wide.insert(scope.clone());
        }
        self.parts.insert(scope, value);
    }
}

/// The subfamilies that are in both patterns, if there are any.
pub fn intersection(left: &Pattern, right: &Pattern) -> Option<Pattern> {
    let pairs = || left.residues.iter().zip(&right.residues);
    let meet = pairs().all(|(left, right)| left.is_none() || right.is_none() || left == right);
    meet.then(|| Pattern { residues: pairs().map(|(left, right)| left.or(*right)).collect() })
}

fn is_single(split: &Split, pattern: &Pattern) -> bool {
    split.moduli.iter().zip(&pattern.residues).all(|(&modulus, residue)| modulus == 1 || residue.is_some())
}

/// Disjoint patterns for the subfamilies of `whole` that are not in `hole`, which must overlap it.
fn without(split: &Split, whole: &Pattern, hole: &Pattern) -> Vec<Pattern> {
    let (mut rest, mut core) = (Vec::new(), whole.clone());
    for (variable, &modulus) in split.moduli.iter().enumerate() {
        if let (None, Some(taken)) = (whole.residues[variable], hole.residues[variable]) {
            rest.extend((0..modulus).filter(|&residue| residue != taken).map(|other| core.with(variable, Some(other))));
            core.residues[variable] = Some(taken);
        }
    }
    rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_subfamily_has_the_last_value_given_to_it_or_lies_in_one_gap() {
        let split = Split { moduli: vec![1, 2, 3, 2, 2] };
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut residue = |modulus| (modulus > 1 && random.u8(..4) > 0).then(|| random.u8(..modulus));
            let mut pattern = || Pattern { residues: split.moduli.iter().map(|&modulus| residue(modulus)).collect() };
            let scopes = (0..seed % 12).map(|_| pattern()).collect_vec();
            let mut partition = Partition::new(&split);
            scopes.iter().enumerate().for_each(|(index, scope)| partition.insert(scope.clone(), index));
            let gaps = partition.gaps(&split.whole());
            for single in split.subfamilies(&split.whole()) {
                let holds = |scope: &Pattern| intersection(scope, &single).is_some();
                let values = partition.iter().filter(|(part, _)| holds(part)).map(|(_, &value)| value).collect_vec();
                assert_eq!(values, Vec::from_iter(scopes.iter().rposition(holds)));
                assert_eq!(gaps.iter().filter(|gap| holds(gap)).count(), 1 - values.len());
            }
        }
    }
}
