//! Finds a point with the bounds and parities that the solver has chosen, or teaches the solver why there is none.

use dashu_int::IBig;
use itertools::Itertools;
use nimstrata_core::formula::Linear;

use super::scales::Scales;
use super::solver::{Literal, Solver};
use crate::Undecided;
use crate::integer::{self, Refutation};
use crate::query::Image;
use crate::simplex::Simplex;
use crate::verdict::Meter;

pub struct Theory<'a> {
    scales: &'a Scales,
    /// The variables that occur in some sum. The simplex has only these, and numbers them from 0.
    coupled: Vec<usize>,
    simplex: Simplex,
    /// The row of each scale that is over coupled variables.
    rows: Vec<Option<usize>>,
}

impl<'a> Theory<'a> {
    pub fn new(scales: &'a Scales) -> Self {
        let sums = scales.scales[scales.variables..].iter().flat_map(|scale| scale.form.terms());
        let coupled = sums.map(|(variable, _)| variable).sorted().dedup().collect_vec();
        let names: Image = coupled.iter().copied().zip((0..).map(Linear::variable)).collect();
        let mut simplex = Simplex::new(coupled.len(), coupled.len());
        let is_coupled = |form: &Linear| form.terms().all(|(variable, _)| names.contains_key(&variable));
        let forms = scales.scales.iter().map(|scale| &scale.form);
        let rows = forms.map(|form| is_coupled(form).then(|| simplex.row(form.substitute(&names)))).collect();
        Self { scales, coupled, simplex, rows }
    }

    /// The strongest true literal on each side that the simplex knows, the oldest first.
    fn bounds(&self, solver: &Solver) -> Vec<Literal> {
        let ceilings = solver.trail().iter().filter_map(|&literal| Some((self.scales.ceiling(literal)?, literal)));
        let known = ceilings.filter(|((side, _), _)| self.rows[side / 2].is_some());
        let strongest = known.sorted_unstable().dedup_by(|(first, _), (second, _)| first.0 == second.0);
        strongest.map(|(_, literal)| literal).sorted_unstable_by_key(|&literal| solver.place(literal)).collect()
    }

    /// Says whether the bounds hold at some rational point. If not, the solver gains the balance that shows it.
    pub fn is_feasible(&mut self, solver: &mut Solver, meter: &mut Meter) -> Result<bool, Undecided> {
        let scales = self.scales;
        let ceilings = self.bounds(solver).into_iter().filter_map(|literal| scales.ceiling(literal));
        // Balances on few forms apply most widely. So variables go first, and then one form at a time.
        let rank = |&(side, _): &(usize, i32)| (side / 2 >= scales.variables, scales.is_count(side / 2));
        self.simplex.undo(0);
        for (side, most) in ceilings.sorted_by_key(rank) {
            let (row, is_floor) = (self.rows[side / 2].unwrap_or_default(), side % 2 == 1);
            let threshold = IBig::from(if is_floor { -most } else { most + 1 });
            let mut outcome = self.simplex.assume_threshold(row, &threshold, is_floor, side);
            if outcome.is_ok() && side / 2 >= scales.variables {
                outcome = self.simplex.settle(meter)?;
            }
            if let Err(conflict) = outcome {
                let on_sums = conflict.into_iter().filter(|(side, _)| side / 2 >= scales.variables);
                let signed = on_sums.map(|(side, weight)| (side / 2, if side % 2 == 0 { weight } else { -weight }));
                solver.balance(Linear::from_terms(signed))?;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// An integer point for a complete assignment. If there is none, the solver gains a lemma that says so.
    pub fn point(&mut self, solver: &mut Solver, meter: &mut Meter) -> Result<Option<Vec<IBig>>, Undecided> {
        let scales = self.scales;
        let parity = |variable| scales.odd(variable) ^ Literal::from(!solver.holds(scales.odd(variable)));
        let mut facts = self.bounds(solver);
        facts.extend(self.coupled.iter().map(|&variable| parity(variable)));
        let mut refutation = match self.solve(&facts, meter)? {
            Ok(values) => {
                let least = |variable: usize| {
                    let reached = |count: &i32| solver.holds(scales.at_most(2 * variable + 1, -count));
                    let floor = (1..=scales.scales[variable].most).take_while(reached).count();
                    IBig::from(floor + (floor + usize::from(solver.holds(scales.odd(variable)))) % 2)
                };
                let mut point = (0..scales.variables).map(least).collect_vec();
                self.coupled.iter().zip(values).for_each(|(&variable, value)| point[variable] = value);
                return Ok(Some(point));
            }
            Err(refutation) => refutation,
        };
        for index in (0..facts.len()).rev() {
            let fewer = [&facts[..index], &facts[index + 1..]].concat();
            let unused =
                scales.ceiling(facts[index]).is_some() && !refutation.core().contains(&(facts[index] as usize));
            match if unused { Err(Undecided::TooManyCases) } else { self.solve(&fewer, meter) } {
                _ if unused => facts = fewer,
                Ok(Err(still_none)) => (facts, refutation) = (fewer, still_none),
                Err(stopped @ Undecided::Stopped(_)) => return Err(stopped),
                _ => {}
            }
        }
        let names = (0..).zip(self.coupled.iter().map(|&variable| Linear::variable(variable))).collect();
        let steps = refutation.renamed(&names).steps(&facts.iter().map(|&fact| fact as usize).collect_vec());
        solver.lemma(facts, steps);
        Ok(None)
    }

    /// Values of the coupled variables for `facts`. A variable whose parity is among them is written `2 half + odd`.
    fn solve(&self, facts: &[Literal], meter: &mut Meter) -> Result<Result<Vec<IBig>, Refutation>, Undecided> {
        let value = |(number, &variable): (usize, &usize)| {
            let parity = facts.iter().find(|&&fact| fact / 2 == self.scales.odd(variable) / 2);
            let unknown = Linear::variable(number);
            (variable, parity.map_or(unknown.clone(), |fact| unknown.times(2).plus(1 - fact % 2)))
        };
        let values: Image = self.coupled.iter().enumerate().map(value).collect();
        let mut simplex = Simplex::new(values.len(), values.len());
        meter.spend(8 * facts.len())?;
        for (fact, ceiling) in facts.iter().filter_map(|&fact| Some((fact, self.scales.ceiling(fact)?))) {
            if let Err(conflict) = simplex.assume(self.scales.inequality(ceiling).substitute(&values), fact as usize) {
                return Ok(Err(Refutation::Sum(conflict)));
            }
        }
        Ok(integer::solve(&mut simplex, meter)?.map(|found| values.values().map(|each| each.value(&found)).collect()))
    }
}
