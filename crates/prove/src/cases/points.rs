//! Finds a point with the bounds and parities that the learner has chosen, or teaches the learner why there is none.

use dashu_int::IBig;
use itertools::Itertools;
use nimstrata_check::gates::Literal;
use nimstrata_check::obligation::Image;
use nimstrata_check::tracked_forms::TrackedForms;
use nimstrata_check::{Clause, Poller};
use nimstrata_core::formula::Linear;

use super::bounds::{Bounds, add_identity};
use super::choice::is_count;
use crate::arithmetic::integer::{self, Refutation};
use crate::arithmetic::simplex::Simplex;
use crate::learner::{Learner, Trail};
use crate::query::coupled;
use crate::verdict::Undecided;

pub struct Points<'a> {
    scales: &'a TrackedForms,
    /// The variables that occur in some sum. The simplex has only these, and numbers them from 0.
    coupled: Vec<usize>,
    simplex: Simplex,
    /// The row of each form that is over coupled variables.
    rows: Vec<Option<usize>>,
}

/// The literal that says that `variable` is odd. The parities come right after the thresholds.
pub fn odd(scales: &TrackedForms, variable: usize) -> Literal {
    (scales.ceilings.len() + 2 * variable) as Literal
}

impl<'a> Points<'a> {
    pub fn new(scales: &'a TrackedForms) -> Self {
        let forms = scales.scales.iter().map(|scale| &scale.form);
        let coupled = coupled(forms.clone());
        let names: Image = coupled.iter().copied().zip((0..).map(Linear::variable)).collect();
        let mut simplex = Simplex::new(coupled.len(), coupled.len());
        let is_coupled = |form: &Linear| form.terms().all(|(variable, _)| names.contains_key(&variable));
        let rows = forms.map(|form| is_coupled(form).then(|| simplex.row(form.substitute(&names)))).collect();
        Self { scales, coupled, simplex, rows }
    }

    /// The strongest true literal on each side that the simplex knows, the oldest first.
    fn bounds(&self, trail: &Trail) -> Vec<Literal> {
        let ceilings = trail.literals.iter().filter_map(|&literal| Some((self.scales.ceiling(literal)?, literal)));
        let known = ceilings.filter(|((side, _), _)| self.rows[side / 2].is_some());
        let strongest = known.sorted_unstable().dedup_by(|(first, _), (second, _)| first.0 == second.0);
        strongest.map(|(_, literal)| literal).sorted_unstable_by_key(|&literal| trail.of(literal).place).collect()
    }

    /// Says whether the bounds hold at some rational point. If not, the learner gains the identity that shows it.
    pub fn is_feasible(&mut self, learner: &mut Learner<Bounds>, poller: &mut Poller) -> Result<bool, Undecided> {
        let scales = self.scales;
        let ceilings = self.bounds(&learner.trail).into_iter().filter_map(|literal| scales.ceiling(literal));
        // Identities on few forms apply most widely. So variables go first, and then one form at a time.
        let rank = |&(side, _): &(usize, i64)| (side / 2 >= scales.variables, is_count(&scales.scales[side / 2].form));
        self.simplex.undo(0);
        for (side, most) in ceilings.sorted_by_cached_key(rank) {
            let (row, is_floor) = (self.rows[side / 2].unwrap_or_default(), side % 2 == 1);
            let threshold = IBig::from(if is_floor { -most } else { most + 1 });
            let mut outcome = self.simplex.assume_threshold(row, &threshold, is_floor, side);
            if outcome.is_ok() && side / 2 >= scales.variables {
                outcome = self.simplex.settle(poller)?;
            }
            if let Err(conflict) = outcome {
                let on_sums = conflict.into_iter().filter(|(side, _)| side / 2 >= scales.variables);
                let signed = on_sums.map(|(side, weight)| (side / 2, if side % 2 == 0 { weight } else { -weight }));
                add_identity(learner, Linear::from_terms(signed), poller)?;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// An integer point for a complete assignment. If there is none, the learner gains a lemma that says so.
    pub fn point(&self, learner: &mut Learner<Bounds>, poller: &mut Poller) -> Result<Option<Vec<IBig>>, Undecided> {
        let (scales, trail) = (self.scales, &learner.trail);
        let is_odd = |variable| trail.holds(odd(scales, variable));
        let mut facts = self.bounds(trail);
        facts.extend(self.coupled.iter().map(|&variable| odd(scales, variable) ^ Literal::from(!is_odd(variable))));
        let mut refutation = match self.solve(&facts, poller)? {
            Ok(values) => {
                let least = |variable: usize| {
                    let reached = |count: &i64| trail.holds(scales.implied_by(2 * variable + 1, -count));
                    let floor = (1..=scales.scales[variable].most.into()).take_while(reached).count();
                    IBig::from(floor + (floor + usize::from(is_odd(variable))) % 2)
                };
                let mut point = (0..scales.variables).map(least).collect_vec();
                self.coupled.iter().zip(values).for_each(|(&variable, value)| point[variable] = value);
                return Ok(Some(point));
            }
            Err(refutation) => refutation,
        };
        for index in (0..facts.len()).rev() {
            let fewer = [&facts[..index], &facts[index + 1..]].concat();
            if scales.ceiling(facts[index]).is_some() && !refutation.core().contains(&(facts[index] as usize)) {
                facts = fewer;
                continue;
            }
            match self.solve(&fewer, poller) {
                Ok(Err(still_none)) => (facts, refutation) = (fewer, still_none),
                Err(stopped @ Undecided::Stopped(_)) => return Err(stopped),
                _ => {}
            }
        }
        let names = (0..).zip(self.coupled.iter().map(|&variable| Linear::variable(variable))).collect();
        let steps = refutation.renamed(&names).steps(&facts.iter().map(|&fact| fact as usize).collect_vec());
        learner.add_lemma(Clause(facts, steps))?;
        Ok(None)
    }

    /// Values of the coupled variables for `facts`. A variable whose parity is among them is written `2 half + odd`.
    fn solve(&self, facts: &[Literal], poller: &mut Poller) -> Result<Result<Vec<IBig>, Refutation>, Undecided> {
        let value = |(number, &variable): (usize, &usize)| {
            let parity = facts.iter().find(|&&fact| fact / 2 == odd(self.scales, variable) / 2);
            let unknown = Linear::variable(number);
            (variable, parity.map_or(unknown.clone(), |fact| unknown.times(2).plus(1 - fact % 2)))
        };
        let values: Image = self.coupled.iter().enumerate().map(value).collect();
        let inequalities = facts.iter().filter_map(|&fact| {
            let (side, most) = self.scales.ceiling(fact)?;
            let form = self.scales.scales[side / 2].form.substitute(&values);
            Some((fact as usize, form.times(if side % 2 == 0 { -1 } else { 1 }).plus(most)))
        });
        let found = integer::solve_facts(values.len(), inequalities, poller)?;
        Ok(found.map(|found| values.values().map(|each| each.value(&found)).collect()))
    }
}
