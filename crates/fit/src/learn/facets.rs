//! Pieces the linear forms of a region together from the parts that probes have seen.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;

/// Fewer sightings than this may be a coincidence among small points.
const LEAST_SIGHTINGS: u32 = 3;

/// A coefficient for each variable.
pub type Coefficients = Vec<i64>;

/// A form of which some coefficients are unknown. The first that is known and not zero is positive.
pub type Partial = Vec<Option<i64>>;

/// The parts of forms that have been seen, and whole forms that account for them.
#[derive(Default)]
pub struct Facets {
    /// Forms of a smaller region, which say how to fill in what no walk has seen.
    inherited: Vec<Partial>,
    sightings: BTreeMap<Partial, u32>,
    forms: Vec<Coefficients>,
}

impl Facets {
    pub fn inheriting(inherited: Vec<Partial>) -> Self {
        Self { inherited, ..Self::default() }
    }

    /// The forms, those with most evidence first.
    pub fn forms(&self) -> &[Coefficients] {
        &self.forms
    }

    pub fn record(&mut self, partials: impl IntoIterator<Item = Partial>) {
        for partial in partials {
            *self.sightings.entry(partial).or_default() += 1;
        }
    }

    /// Whether `variable` has been seen in a form often enough to rule out a coincidence among small points.
    pub fn involve(&self, variable: usize) -> bool {
        let with_it = self.sightings.iter().filter(|(partial, _)| partial[variable].is_some_and(|seen| seen != 0));
        with_it.map(|(_, count)| count).sum::<u32>() >= LEAST_SIGHTINGS
    }

    /// Makes the forms anew if they do not account for the sightings in the `open` variables. Says whether it did.
    pub fn piece_together(&mut self, open: &[usize]) -> bool {
        let in_open =
            |partial: &Partial| (0..partial.len()).map(|at| partial[at].filter(|_| open.contains(&at))).collect_vec();
        let sightings = self.sightings.iter().map(|(partial, &count)| (in_open(partial), count));
        let sightings = sightings.into_grouping_map().sum().into_iter().filter(|&(_, count)| count >= LEAST_SIGHTINGS);
        let mut unexplained = sightings.collect_vec();
        let inherited = self.inherited.iter().map(in_open).collect_vec();
        if unexplained.iter().map(|(partial, _)| partial).chain(&inherited).all(|partial| self.explains(partial)) {
            return false;
        }
        unexplained.sort_by_cached_key(|(partial, count)| {
            Reverse((partial.iter().flatten().count(), *count, partial.clone()))
        });
        unexplained.extend(inherited.into_iter().map(|partial| (partial, 0)));
        self.forms.clear();
        while let Some((first, _)) = unexplained.first() {
            self.forms.push(completed(first, &unexplained, &self.forms));
            unexplained.retain(|(partial, _)| !self.explains(partial));
        }
        true
    }

    fn explains(&self, partial: &Partial) -> bool {
        let fits = |form: &Coefficients, sign: i64| {
            form.iter().zip(partial).all(|(coefficient, seen)| seen.is_none_or(|seen| seen * sign == *coefficient))
        };
        self.forms.iter().any(|form| fits(form, 1) || fits(form, -1))
    }
}

/// The form that extends `partial` by whatever overlaps it most, and has zeros where nothing is known.
fn completed(partial: &Partial, sightings: &[(Partial, u32)], forms: &[Coefficients]) -> Coefficients {
    let mut merged = partial.clone();
    let forms = forms.iter().map(|form| (form.iter().copied().map(Some).collect_vec(), 0)).collect_vec();
    for sources in [sightings, &forms] {
        loop {
            let signed = sources.iter().flat_map(|(other, count)| [1, -1].map(|sign| (scaled(other, sign), count)));
            let adds = |other: &Partial| merged.iter().zip(other).any(|(own, other)| own.is_none() && other.is_some());
            let fitting = signed.filter(|(other, _)| adds(other));
            let best = fitting.filter_map(|(other, count)| Some((overlap(&merged, &other)?, count, other))).max();
            let Some((_, _, other)) = best else { break };
            merged = merged.iter().zip(other).map(|(own, other)| own.or(other)).collect();
        }
    }
    merged.into_iter().map(|coefficient| coefficient.unwrap_or(0)).collect()
}

/// The number of coefficients known to both, if those agree and at least two of them are not zero.
fn overlap(left: &Partial, right: &Partial) -> Option<usize> {
    let shared = left.iter().zip(right).filter_map(|(left, right)| left.zip(*right)).collect_vec();
    let telling = shared.iter().filter(|&&(left, _)| left != 0).count();
    (telling >= 2 && shared.iter().all(|(left, right)| left == right)).then_some(shared.len())
}

pub fn scaled(partial: &Partial, sign: i64) -> Partial {
    partial.iter().map(|coefficient| coefficient.map(|coefficient| coefficient * sign)).collect()
}
