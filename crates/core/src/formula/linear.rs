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
    /// Sorted by variable, with no zero coefficient.
    terms: Vec<(usize, IBig)>,
    pub constant: IBig,
}

impl Linear {
    pub fn number(constant: impl Into<IBig>) -> Self {
        Self { terms: Vec::new(), constant: constant.into() }
    }

    pub fn variable(variable: usize) -> Self {
        Self { terms: vec![(variable, IBig::ONE)], constant: IBig::ZERO }
    }

    /// The sum of the terms, in which a variable may occur several times.
    pub fn from_terms<T: Into<IBig>>(terms: impl IntoIterator<Item = (usize, T)>) -> Self {
        let mut terms: Vec<(usize, IBig)> =
            terms.into_iter().map(|(variable, factor)| (variable, factor.into())).collect();
        terms.sort_by_key(|term| term.0);
        terms.dedup_by(|later, first| (later.0 == first.0).then(|| first.1 += &later.1).is_some());
        terms.retain(|term| !term.1.is_zero());
        Self { terms, constant: IBig::ZERO }
    }

    /// The variables that occur, in rising order, with their coefficients.
    pub fn terms(&self) -> impl DoubleEndedIterator<Item = (usize, &IBig)> + ExactSizeIterator {
        self.terms.iter().map(|(variable, coefficient)| (*variable, coefficient))
    }

    pub fn coefficient(&self, variable: usize) -> IBig {
        self.terms.binary_search_by_key(&variable, |term| term.0).map_or(IBig::ZERO, |at| self.terms[at].1.clone())
    }

    pub fn is_constant(&self) -> bool {
        self.terms.is_empty()
    }

    /// Whether every variable that occurs has a number below `count`.
    pub fn is_over(&self, count: usize) -> bool {
        self.terms.last().is_none_or(|last| last.0 < count)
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
    pub fn plus_times(self, factor: impl Into<IBig>, other: &Self) -> Self {
        let factor = factor.into();
        let added = other.terms().map(|(variable, coefficient)| (variable, coefficient * &factor));
        Self::from_terms(self.terms.into_iter().chain(added)).plus(self.constant + &other.constant * &factor)
    }

    pub fn times(&self, factor: impl Into<IBig>) -> Self {
        Self::default().plus_times(factor, self)
    }

    /// Replaces each variable that `image` lists, all at once.
    pub fn substitute(&self, image: &BTreeMap<usize, Self>) -> Self {
        let (mut terms, mut constant) = (Vec::new(), self.constant.clone());
        for (variable, coefficient) in self.terms() {
            match image.get(&variable) {
                Some(value) => {
                    terms.extend(value.terms().map(|(other, factor)| (other, factor * coefficient)));
                    constant += &value.constant * coefficient;
                }
                None => terms.push((variable, coefficient.clone())),
            }
        }
        Self::from_terms(terms).plus(constant)
    }

    /// The statement that holds at exactly the integer points where this one fails.
    pub fn negation(&self) -> Self {
        self.times(-1).plus(-1)
    }

    /// The same statement about integer points, with coefficients that have no common factor.
    pub fn tightened(mut self) -> Self {
        let factor = self.terms().fold(IBig::ZERO, |factor, (_, coefficient)| factor.gcd(coefficient).into());
        if factor > IBig::ONE {
            self.terms.iter_mut().for_each(|(_, coefficient)| *coefficient /= &factor);
            self.constant = self.constant.div_euclid(factor);
        }
        self
    }

    /// Writes the statement as `(form >= bound) == holds`, where the form is the same for all parallel statements:
    /// it has no constant and no common factor, and its first coefficient is positive.
    pub fn threshold(self) -> (Self, IBig, bool) {
        let tight = self.tightened();
        let holds = tight.terms.first().is_none_or(|first| first.1 > IBig::ZERO);
        let mut form = if holds { tight } else { tight.negation() };
        let bound = -std::mem::take(&mut form.constant);
        (form, bound, holds)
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
        let (mut terms, mut constant) = (Vec::new(), IBig::ZERO);
        for word in text.split_whitespace() {
            let bad = || BadTerm(word.to_owned());
            let number = |digits: &str| (digits.len() <= MOST_DIGITS).then(|| digits.parse::<IBig>().ok())?;
            match word.split_once(':') {
                Some((variable, factor)) => {
                    terms.push((variable.parse().map_err(|_| bad())?, number(factor).ok_or_else(bad)?));
                }
                None => constant += number(word).ok_or_else(bad)?,
            }
        }
        Ok(Self::from_terms(terms).plus(constant))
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

    #[test]
    fn sums_and_substitutions_keep_their_value_and_have_one_spelling() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let lists =
                [(); 2].map(|()| Vec::from_iter((0..random.u8(..7)).map(|_| (random.usize(..3), random.i8(-2..3)))));
            let point = [(); 3].map(|()| IBig::from(random.i8(-4..5)));
            let [one, other] = lists.clone().map(|terms| Linear::from_terms(terms).plus(random.i8(-3..4)));
            let by_hand: IBig = lists[0].iter().map(|&(variable, factor)| &point[variable] * factor).sum();
            assert_eq!(one.value(&point), by_hand + &one.constant);
            let sum = one.clone().plus_times(-2, &other);
            assert_eq!(sum.value(&point), one.value(&point) - 2 * other.value(&point));
            let replaced = one.substitute(&[(1, other.clone())].into());
            assert_eq!(replaced.value(&point), one.value(&[point[0].clone(), other.value(&point), point[2].clone()]));
            for linear in [sum, replaced] {
                assert!(
                    linear.terms.is_sorted_by(|a, b| a.0 < b.0) && linear.terms.iter().all(|term| !term.1.is_zero())
                );
            }
        }
    }
}
