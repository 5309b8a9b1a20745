//! Linear expressions with a constant term and integers of any size, as proofs need them.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use dashu_int::IBig;
use dashu_int::ops::{DivEuclid, Gcd};
use serde::{Deserialize, Serialize};

use super::Form;

/// The longest number that is read from text. Arithmetic on longer ones could not be interrupted.
const MOST_DIGITS: usize = 400;

/// A constant plus integer multiples of numbered variables. As a statement, it says that its value is at least 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Linear {
    /// Holds no zero coefficient.
    terms: BTreeMap<usize, IBig>,
    pub constant: IBig,
}

impl Linear {
    pub fn number(constant: impl Into<IBig>) -> Self {
        Self { terms: BTreeMap::new(), constant: constant.into() }
    }

    pub fn variable(variable: usize) -> Self {
        Self::from_terms([(variable, 1)])
    }

    /// The sum of the terms, in which a variable may occur several times.
    pub fn from_terms<T: Into<IBig>>(terms: impl IntoIterator<Item = (usize, T)>) -> Self {
        let mut sum = Self::default();
        terms.into_iter().for_each(|(variable, coefficient)| sum.add_term(variable, coefficient.into()));
        sum
    }

    /// The variables that occur, in rising order, with their coefficients.
    pub fn terms(&self) -> impl DoubleEndedIterator<Item = (usize, &IBig)> + ExactSizeIterator {
        self.terms.iter().map(|(&variable, coefficient)| (variable, coefficient))
    }

    pub fn coefficient(&self, variable: usize) -> IBig {
        self.terms.get(&variable).cloned().unwrap_or_default()
    }

    pub fn is_constant(&self) -> bool {
        self.terms.is_empty()
    }

    /// Whether every variable that occurs has a number below `count`.
    pub fn is_over(&self, count: usize) -> bool {
        self.terms.keys().next_back().is_none_or(|&last| last < count)
    }

    /// The variable that this expression is, if it is nothing more.
    pub fn as_variable(&self) -> Option<usize> {
        let (variable, coefficient) = self.terms().next()?;
        (self.terms.len() == 1 && coefficient.is_one() && self.constant.is_zero()).then_some(variable)
    }

    pub fn value(&self, point: &[IBig]) -> IBig {
        self.terms().fold(self.constant.clone(), |sum, (variable, coefficient)| sum + coefficient * &point[variable])
    }

    pub fn plus(mut self, constant: impl Into<IBig>) -> Self {
        self.constant += constant.into();
        self
    }

    /// This plus `factor` times `other`.
    pub fn plus_times(mut self, factor: impl Into<IBig>, other: &Self) -> Self {
        let factor = factor.into();
        other.terms().for_each(|(variable, coefficient)| self.add_term(variable, coefficient * &factor));
        self.plus(&other.constant * factor)
    }

    pub fn times(&self, factor: impl Into<IBig>) -> Self {
        Self::default().plus_times(factor, self)
    }

    /// Replaces each variable that `image` lists, all at once.
    pub fn substitute(&self, image: &BTreeMap<usize, Self>) -> Self {
        let mut result = Self::number(self.constant.clone());
        for (variable, coefficient) in self.terms() {
            match image.get(&variable) {
                Some(value) => result = result.plus_times(coefficient.clone(), value),
                None => result.add_term(variable, coefficient.clone()),
            }
        }
        result
    }

    /// The statement that holds at exactly the integer points where this one fails.
    pub fn negation(&self) -> Self {
        self.times(-1).plus(-1)
    }

    /// The same statement about integer points, with coefficients that have no common factor.
    pub fn tightened(mut self) -> Self {
        let factor = self.terms.values().fold(IBig::ZERO, |factor, coefficient| factor.gcd(coefficient).into());
        if factor > IBig::ONE {
            self.terms.values_mut().for_each(|coefficient| *coefficient /= &factor);
            self.constant = self.constant.div_euclid(factor);
        }
        self
    }

    /// Writes the statement as `(form >= bound) == holds`, where the form is the same for all parallel statements:
    /// it has no constant and no common factor, and its first coefficient is positive.
    pub fn threshold(self) -> (Self, IBig, bool) {
        let tight = self.tightened();
        let holds = tight.terms.values().next().is_none_or(|first| *first > IBig::ZERO);
        let mut form = if holds { tight } else { tight.negation() };
        let bound = -std::mem::take(&mut form.constant);
        (form, bound, holds)
    }

    fn add_term(&mut self, variable: usize, amount: IBig) {
        let coefficient = self.terms.entry(variable).or_default();
        *coefficient += amount;
        if coefficient.is_zero() {
            self.terms.remove(&variable);
        }
    }
}

impl From<&Form> for Linear {
    fn from(form: &Form) -> Self {
        Self::from_terms(form.terms().iter().copied())
    }
}

/// Words apart by spaces: `2:-3` is -3 times variable 2, and a bare number is the constant.
impl fmt::Display for Linear {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = self.terms().map(|(variable, coefficient)| format!("{variable}:{coefficient}"));
        let constant = (!self.constant.is_zero()).then(|| self.constant.to_string());
        f.write_str(&terms.chain(constant).collect::<Vec<_>>().join(" "))
    }
}

/// A word that is neither a term nor a constant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0:.40}` is not a term of a linear expression")]
pub struct BadTerm(String);

impl FromStr for Linear {
    type Err = BadTerm;

    fn from_str(text: &str) -> Result<Self, BadTerm> {
        let mut sum = Self::default();
        for word in text.split_whitespace() {
            let bad = || BadTerm(word.to_owned());
            let number = |digits: &str| (digits.len() <= MOST_DIGITS).then(|| digits.parse::<IBig>().ok())?;
            match word.split_once(':') {
                Some((variable, factor)) => {
                    sum.add_term(variable.parse().map_err(|_| bad())?, number(factor).ok_or_else(bad)?);
                }
                None => sum.constant += number(word).ok_or_else(bad)?,
            }
        }
        Ok(sum)
    }
}

impl Serialize for Linear {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl TryFrom<String> for Linear {
    type Error = BadTerm;

    fn try_from(text: String) -> Result<Self, BadTerm> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn negation_tightening_and_thresholds_keep_their_meaning() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let linear = Linear::from_terms((0..2).map(|index| (index, random.i8(-4..5)))).plus(random.i8(-9..10));
            let point = [(); 2].map(|()| IBig::from(random.i8(-4..5)));
            let holds = |statement: &Linear| statement.value(&point) >= IBig::ZERO;
            assert_eq!(holds(&linear.negation()), !holds(&linear));
            assert_eq!(holds(&linear.clone().tightened()), holds(&linear));
            let (form, bound, sign) = linear.clone().threshold();
            assert_eq!((form.value(&point) >= bound) == sign, holds(&linear));
            assert_eq!(linear.to_string().parse(), Ok(linear));
        }
    }
}
