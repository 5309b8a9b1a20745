//! Turns one move into a rule for many positions, by model-based projection (Komuravelli, Gurfinkel, Chaki).
//!
//! The example satisfies some conjunction of atoms that implies what is wanted of the move. Each amount in turn is
//! lowered until one of these is about to fail, and that atom then gives the amount in terms of the rest. Only finitely
//! many rules can arise, so a search that asks for one after another ends.

use std::convert::Infallible;

use dashu_int::IBig;
use dashu_int::ops::{DivEuclid, ExtendedGcd, Gcd};
use itertools::Itertools;
use nimstrata_check::Quotient;
use nimstrata_check::obligation::Image;
use nimstrata_core::formula::Linear;

use super::implicant::{Conjunction, reduced};
use crate::query::place;
use crate::verdict::Undecided;

/// The amounts of a move, in terms of the position and of quotients that are numbered right after it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Amounts {
    pub variables: usize,
    pub quotients: Vec<Quotient>,
    pub values: Vec<Linear>,
}

impl Amounts {
    /// Amounts that meet `facts` at `example`, which is a position of so many `variables` and then amounts that do.
    ///
    /// A congruence with a modulus of at least `large_modulus` is solved by a remainder, and others residue by residue.
    pub fn new(
        mut facts: Conjunction,
        mut example: Vec<IBig>,
        variables: usize,
        large_modulus: u64,
    ) -> Result<Self, Undecided> {
        let mut this = Self { variables, ..Self::default() };
        let (mut left, mut equations, mut amounts) =
            (Vec::from_iter(variables..example.len()), Vec::new(), Image::new());
        facts.inequalities.extend(left.iter().copied().map(Linear::variable));
        // An amount that an equation gives without a division costs no generality, so such amounts go first.
        while let Some(place) = left.iter().position_min_by_key(|&amount| {
            let (bound, is_equation) = tightest(&facts, amount, &example, &IBig::ONE);
            (!is_equation, bound.coefficient(amount), stride(&facts, amount))
        }) {
            let amount = left.remove(place);
            if left.is_empty() {
                amounts.insert(amount, this.least_solution(&facts, amount, &example, large_modulus)?);
            } else {
                equations.push((amount, eliminate(&mut facts, amount, &mut example)));
            }
        }
        for (amount, equation) in equations.into_iter().rev() {
            let (factor, multiple) = solved_for(amount, &equation);
            amounts.insert(amount, this.floor(multiple.substitute(&amounts), &factor)?);
        }
        Ok(Self { values: amounts.into_values().collect(), ..this })
    }

    /// The amounts, with each quotient replaced by the variable that `define` gives it.
    pub fn placed<E>(&self, mut define: impl FnMut(Quotient) -> Result<Linear, E>) -> Result<Vec<Linear>, E> {
        let mut names = Image::new();
        for (variable, Quotient { dividend, divisor }) in (self.variables..).zip(&self.quotients) {
            let name = define(Quotient { dividend: dividend.substitute(&names), divisor: *divisor })?;
            names.insert(variable, name);
        }
        Ok(self.values.iter().map(|value| value.substitute(&names)).collect())
    }

    /// The amounts in terms of the quotients of `list`, which gains those that it lacks.
    pub fn listed_in(&self, list: &mut Vec<Quotient>) -> Vec<Linear> {
        let Ok(values) = self.placed(|each| Ok::<_, Infallible>(Linear::variable(self.variables + place(list, each))));
        values
    }

    /// The least value that `facts` leave for `amount`, at points like `point`. They speak of no other amount.
    fn least_solution(
        &mut self,
        facts: &Conjunction,
        amount: usize,
        point: &[IBig],
        large_modulus: u64,
    ) -> Result<Linear, Undecided> {
        let (bound, is_equation) = tightest(facts, amount, point, &IBig::ONE);
        let (factor, multiple) = solved_for(amount, bound);
        if is_equation {
            return self.floor(multiple, &factor);
        }
        let offset = (bound.value(point) / &factor) % stride(facts, amount);
        let lowest = self.floor(multiple.plus(&factor - 1), &factor)?;
        let gaps = facts.congruences.iter().filter_map(|(sum, modulus)| {
            let (factor, multiple) = solved_for(amount, sum);
            let (common, inverse, _) = factor.gcd_ext(modulus);
            common.is_one().then(|| (reduced(&multiple.times(inverse).plus_times(-1, &lowest), modulus), modulus))
        });
        // A congruence that fixes the residue of the gap wins over one that lets it vary.
        Ok(match gaps.max_by_key(|(gap, modulus)| (*modulus, gap.is_constant())) {
            Some((gap, modulus)) if !gap.is_constant() && *modulus >= large_modulus.into() => {
                let whole = self.floor(gap.clone(), modulus)?;
                lowest.plus_times(1, &gap).plus_times(-modulus, &whole).plus(offset / modulus * modulus)
            }
            _ => lowest.plus(offset),
        })
    }

    /// `dividend / divisor`, rounded down.
    fn floor(&mut self, dividend: Linear, divisor: &IBig) -> Result<Linear, Undecided> {
        let common = dividend.terms().fold(divisor.clone(), |common, (_, factor)| common.gcd(factor).into());
        let terms = dividend.terms().map(|(variable, factor)| (variable, factor / &common));
        let dividend = Linear::from_terms(terms).plus((&dividend.constant).div_euclid(&common));
        let divisor = u64::try_from(divisor / common).map_err(|_| Undecided::TooLarge)?;
        if divisor == 1 {
            return Ok(dividend);
        }
        self.quotients.push(Quotient { dividend, divisor });
        Ok(Linear::variable(self.variables + self.quotients.len() - 1))
    }
}

/// The coefficient of `amount` in `sum`, and what that multiple of `amount` is where `sum` is 0.
fn solved_for(amount: usize, sum: &Linear) -> (IBig, Linear) {
    let factor = sum.coefficient(amount);
    (factor.clone(), Linear::variable(amount).times(factor).plus_times(-1, sum))
}

/// The least step of `amount` that keeps all congruences.
fn stride(facts: &Conjunction, amount: usize) -> IBig {
    facts.congruences.iter().fold(IBig::ONE, |stride, (sum, modulus)| {
        let missing = modulus / IBig::from((sum.coefficient(amount) * &stride).gcd(modulus));
        stride * missing
    })
}

/// The lower bound that `amount` meets first as it falls by strides, and whether that bound is half of an equation.
fn tightest<'a>(facts: &'a Conjunction, amount: usize, point: &[IBig], stride: &IBig) -> (&'a Linear, bool) {
    let bounds = facts.inequalities.iter().filter(|bound| bound.coefficient(amount) > IBig::ZERO);
    // An equation holds wherever the conjunction does, so it is the best of several bounds that are tight.
    let tightest = bounds.map(|bound| (bound, facts.inequalities.contains(&bound.times(-1)))).min_by_key(
        |(bound, is_equation)| {
            let factor = bound.coefficient(amount);
            (bound.value(point) / (&factor * stride), !is_equation, factor, bound.terms().len())
        },
    );
    tightest.expect("the facts say that the amount is not negative")
}

/// Lowers `amount` in `point` as far as it can go, and returns the equation that replaces it in all facts.
fn eliminate(facts: &mut Conjunction, amount: usize, point: &mut [IBig]) -> Linear {
    let stride = stride(facts, amount);
    let bound = tightest(facts, amount, point, &stride).0.clone();
    let factor = bound.coefficient(amount);
    let fall = bound.value(point) / (&factor * &stride) * stride;
    point[amount] -= fall;
    let equation = bound.clone().plus(-bound.value(point));
    facts.replace(amount, &equation);
    equation
}
