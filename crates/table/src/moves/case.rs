//! One case of a rule: inequalities over a position and some integer parameters, and the new entries.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::IBig;
use dashu_int::ops::UnsignedAbs;
use itertools::Itertools;
use nimstrata_core::formula::{Formula, Linear};

/// A move whose guard has no `or` and no congruence, but for a condition that only the position enters.
#[derive(Clone, Debug)]
pub struct Case {
    /// The entries of a position. Parameters are numbered from here on.
    pub variables: usize,
    /// For each form in lowest terms, the least constant with which it must be at least 0.
    bounds: BTreeMap<Linear, IBig>,
    pub updates: BTreeMap<usize, Linear>,
    pub condition: Option<Formula>,
}

impl Case {
    pub fn new(variables: usize, updates: BTreeMap<usize, Linear>) -> Self {
        Self { variables, bounds: BTreeMap::new(), updates, condition: None }
    }

    /// The case in which `bounds` are at least 0 too, unless that is plainly impossible.
    pub fn with(mut self, bounds: impl IntoIterator<Item = Linear>) -> Option<Self> {
        for bound in bounds {
            let mut form = bound.tightened();
            let constant = std::mem::take(&mut form.constant);
            let holds_at_zero = constant >= IBig::ZERO;
            if form.is_over(self.variables) && form.terms().all(|(_, factor)| (*factor > IBig::ZERO) == holds_at_zero) {
                holds_at_zero.then_some(())?;
            } else if self.bounds.get(&form.times(-1)).is_some_and(|opposite| opposite + &constant < IBig::ZERO) {
                return None;
            } else if self.bounds.get(&form).is_none_or(|known| constant < *known) {
                self.bounds.insert(form, constant);
            }
        }
        Some(self)
    }

    pub fn under(self, condition: Option<Formula>) -> Self {
        Self { condition, ..self }
    }

    pub fn bounds(&self) -> impl ExactSizeIterator<Item = Linear> {
        self.bounds.iter().map(|(form, constant)| form.clone().plus(constant.clone()))
    }

    /// Removes the bounds in which `parameter` occurs, and gives them.
    pub fn take_bounds_on(&mut self, parameter: usize) -> Vec<Linear> {
        let taken = self.bounds.extract_if(.., |form, _| !form.coefficient(parameter).is_zero());
        taken.map(|(form, constant)| form.plus(constant)).collect()
    }

    /// The parameters that occur in `linear`, with their coefficients.
    pub fn parameters_in<'a>(&self, linear: &'a Linear) -> impl Iterator<Item = (usize, &'a IBig)> + use<'a> {
        let variables = self.variables;
        linear.terms().filter(move |&(index, _)| index >= variables)
    }

    /// The parameters that occur in a bound or an update.
    pub fn parameters(&self) -> BTreeSet<usize> {
        let linears = self.bounds.keys().chain(self.updates.values());
        linears.flat_map(|linear| self.parameters_in(linear)).map(|(index, _)| index).collect()
    }

    /// The case with `value` written for `parameter`.
    pub fn substitute(mut self, parameter: usize, value: Linear) -> Option<Self> {
        let image = BTreeMap::from([(parameter, value)]);
        self.updates.values_mut().for_each(|update| *update = update.substitute(&image));
        let changed = self.take_bounds_on(parameter);
        self.with(changed.iter().map(|bound| bound.substitute(&image)))
    }

    /// The same moves in as few parameters as equations allow, each an amount taken where that is possible.
    pub fn simplified(self) -> Option<Self> {
        let mut case = self.without_equations()?;
        for parameter in case.parameters() {
            let has_no_effect = case.updates.values().all(|update| update.coefficient(parameter).is_zero());
            let signs = case.bounds.keys().map(|form| form.coefficient(parameter).signum());
            if has_no_effect && signs.filter(|sign| !sign.is_zero()).all_equal() {
                case.take_bounds_on(parameter);
            } else if let Some(value) = case.in_terms_of_amount(parameter) {
                case = case.substitute(parameter, value)?;
            }
        }
        Some(case)
    }

    /// Where an entry is set to `parameter` plus something, what makes that entry fall by the parameter instead.
    fn in_terms_of_amount(&self, parameter: usize) -> Option<Linear> {
        let (&entry, update) = self.updates.iter().find(|(_, update)| !update.coefficient(parameter).is_zero())?;
        let (factor, old) = (update.coefficient(parameter), Linear::variable(parameter));
        let taken = Linear::variable(entry).plus_times(-1, update);
        let is_amount = taken.constant.is_zero() && taken.terms().all(|(index, _)| index >= self.variables);
        let can_be = (&factor).unsigned_abs().is_one() && self.parameters_in(update).count() == 1;
        (can_be && !is_amount).then(|| old.clone().plus_times(factor, &taken.plus_times(-1, &old)))
    }

    /// Euclid's algorithm on the coefficients of each equation leaves it one parameter, which it then determines. Each
    /// step is a change of parameters that can be undone in integers, so no move is lost or gained.
    fn without_equations(mut self) -> Option<Self> {
        let mut determined = BTreeSet::new();
        loop {
            let open = |linear: &Linear| {
                let open = self.parameters_in(linear).filter(|(index, _)| !determined.contains(index));
                open.map(|(index, factor)| (index, factor.clone()))
                    .sorted_by_key(|(_, factor)| factor.unsigned_abs())
                    .collect_vec()
            };
            let is_equation = |bound: &Linear| {
                let mut opposite = bound.times(-1);
                let constant = std::mem::take(&mut opposite.constant);
                self.bounds.get(&opposite) == Some(&constant) && !open(bound).is_empty()
            };
            let Some(mut equation) = self.bounds().find(is_equation) else { return Some(self) };
            let mut terms = open(&equation);
            while let [(parameter, least), others @ ..] = &mut terms[..] {
                let (parameter, old) = (*parameter, Linear::variable(*parameter));
                if (&*least).unsigned_abs().is_one() {
                    self = self.substitute(parameter, old.plus_times(-&*least, &equation))?;
                    break;
                } else if others.is_empty() {
                    determined.insert(parameter);
                    break;
                }
                let quotients = Linear::from_terms(others.iter().map(|(index, factor)| (*index, factor / &*least)));
                others.iter_mut().for_each(|(_, factor)| *factor %= &*least);
                equation = equation.plus_times(-&*least, &quotients);
                self = self.substitute(parameter, old.plus_times(-1, &quotients))?;
                terms.retain(|(_, factor)| !factor.is_zero());
                terms.sort_by_key(|(_, factor)| factor.unsigned_abs());
            }
        }
    }
}
