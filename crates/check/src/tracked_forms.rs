//! The propositions of a proof by cases that speak of the point itself: thresholds of forms, and parities of sums.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::IBig;
use hashbrown::HashMap;
use nimstrata_core::formula::Linear;

use super::gates::{FALSE, Literal, TRUE};
use super::obligation::{Image, Meaning};
use super::rejection::Poller;
use super::{Rejection, TrackedForm};

const MOST_SCALES: usize = 1 << 10;
const MOST_THRESHOLDS: i64 = 1 << 7;

/// Side `2 s` is the form of scale `s`, and side `2 s + 1` is its negative.
pub type Side = usize;

/// The variables that have odd coefficients in a form. Their sum has its parity.
type Support = BTreeSet<usize>;

pub struct TrackedForms {
    pub variables: usize,
    pub scales: Vec<TrackedForm>,
    scale_of: HashMap<Linear, usize>,
    /// Whether each form has no negative coefficient, and so no negative value.
    is_count: Vec<bool>,
    /// The literal of the least threshold of each scale.
    firsts: Vec<Literal>,
    /// Each literal of a threshold says that a side is at most a number.
    pub ceilings: Vec<Option<(Side, i64)>>,
    /// The literal that says that a sum is odd.
    odd: BTreeMap<Support, Literal>,
    pub propositions: usize,
}

/// A statement about a point, ready to be read at any shift of it.
pub enum Reading {
    /// `(form >= bound) == holds`, for the form of this scale.
    Threshold { scale: usize, bound: i64, holds: bool },
    /// The literal says that a form, with this support, is even.
    Even(Literal, Support),
}

/// What a move adds to the form of each scale.
pub struct Shift(pub Vec<i64>);

impl TrackedForms {
    pub fn new(variables: usize, scales: &[TrackedForm], parities: &[Vec<usize>]) -> Result<Self, Rejection> {
        let width = |scale: &TrackedForm| i64::from(scale.most) - i64::from(scale.least);
        if scales.len().max(parities.len()) > MOST_SCALES || scales.iter().any(|scale| width(scale) >= MOST_THRESHOLDS)
        {
            return Err(Rejection::TooLarge);
        }
        let is_valid =
            |scale: &TrackedForm| width(scale) >= 0 && scale.form.constant.is_zero() && scale.form.is_over(variables);
        let starts_with_variables =
            scales.iter().take(variables).map(|scale| scale.form.as_variable()).eq((0..variables).map(Some));
        if !(starts_with_variables
            && scales.iter().all(is_valid)
            && parities.iter().flatten().all(|&at| at < variables))
        {
            return Err(Rejection::BadTrackedForms);
        }
        let (mut firsts, mut ceilings) = (Vec::new(), vec![None; 2]);
        for (number, scale) in scales.iter().enumerate() {
            firsts.push(ceilings.len() as Literal);
            for threshold in (scale.least..=scale.most).map(i64::from) {
                ceilings.extend([Some((2 * number + 1, -threshold)), Some((2 * number, threshold - 1))]);
            }
        }
        let supports = parities.iter().map(|support| support.iter().copied().collect());
        Ok(Self {
            variables,
            scales: scales.to_vec(),
            scale_of: scales.iter().map(|scale| scale.form.clone()).zip(0..).collect(),
            is_count: scales
                .iter()
                .map(|scale| scale.form.terms().all(|(_, factor)| factor.signum().is_one()))
                .collect(),
            firsts,
            odd: supports.zip((ceilings.len() as Literal..).step_by(2)).collect(),
            propositions: ceilings.len() / 2 + parities.len(),
            ceilings,
        })
    }

    pub fn sides(&self) -> usize {
        2 * self.scales.len()
    }

    pub fn is_never_positive(&self, side: Side) -> bool {
        side % 2 == 1 && self.is_count[side / 2]
    }

    #[inline]
    pub fn ceiling(&self, literal: Literal) -> Option<(Side, i64)> {
        self.ceilings.get(literal as usize).copied().flatten()
    }

    /// The literal that says exactly that the form of `scale` is at least `bound`, if there is one.
    #[inline]
    fn reaches(&self, scale: usize, bound: i64) -> Option<Literal> {
        let (least, most) = (i64::from(self.scales[scale].least), i64::from(self.scales[scale].most));
        if self.is_count[scale] && bound <= 0 {
            return Some(TRUE);
        }
        (least..=most).contains(&bound).then(|| self.firsts[scale] + 2 * (bound - least) as Literal)
    }

    /// The strongest literal that holds wherever `side` is at most `ceiling`.
    #[inline]
    pub fn implied_by(&self, side: Side, ceiling: i64) -> Literal {
        let (scale, TrackedForm { least, most, .. }) = (side / 2, &self.scales[side / 2]);
        match side % 2 {
            0 if self.is_count[scale] && ceiling < 0 => FALSE,
            0 => self.reaches(scale, (ceiling + 1).max((*least).into())).map_or(TRUE, |literal| literal ^ 1),
            _ => self.reaches(scale, (-ceiling).min((*most).into())).unwrap_or(TRUE),
        }
    }

    /// Clauses that hold at every point.
    pub fn axioms(&self, poller: &mut Poller) -> Result<Vec<Vec<Literal>>, Rejection> {
        let mut clauses = Vec::new();
        for (number, scale) in self.scales.iter().enumerate() {
            let odd = self.odd.get(&support(&scale.form));
            for value in i64::from(scale.least) - 1..i64::from(scale.most) {
                poller.tick(1)?;
                let Some((reached, passed)) = self.reaches(number, value).zip(self.reaches(number, value + 1)) else {
                    continue;
                };
                clauses.push(vec![passed ^ 1, reached]);
                clauses.extend(odd.map(|odd| vec![reached ^ 1, passed, odd ^ Literal::from(value % 2 == 0)]));
            }
        }
        clauses.extend(self.odd.get(&Support::new()).map(|odd| vec![odd ^ 1]));
        for (left, &first) in &self.odd {
            for (right, &second) in self.odd.iter().filter(|&(_, &second)| first < second) {
                poller.tick(left.len() + right.len())?;
                // Of two sums and their total, either none is odd or two are.
                if let Some(&third) = self.odd.get(&(left ^ right)).filter(|&&third| second < third) {
                    let signs = [[1, 1, 1], [1, 0, 0], [0, 1, 0], [0, 0, 1]];
                    clauses.extend(signs.map(|[a, b, c]| vec![first ^ a, second ^ b, third ^ c]));
                }
            }
        }
        Ok(clauses)
    }

    /// Statements whose conjunction is `meaning`.
    pub fn read(&self, meaning: Meaning) -> Result<Vec<Reading>, Rejection> {
        let threshold = |inequality: Linear| {
            let (form, bound, holds) = inequality.threshold();
            Some(Reading::Threshold {
                scale: *self.scale_of.get(&form)?,
                bound: i32::try_from(bound).ok()?.into(),
                holds,
            })
        };
        let readings = match meaning {
            Meaning::Bounds(bounds) => bounds.into_iter().map(threshold).collect(),
            Meaning::Multiple(value, 2) => {
                let (support, has_even_constant) = (support(&value), &value.constant % 2 == 0);
                self.odd.get(&support).map(|odd| vec![Reading::Even(odd ^ Literal::from(has_even_constant), support)])
            }
            Meaning::Multiple(..) => None,
        };
        readings.ok_or(Rejection::BadTrackedForms)
    }

    pub fn shift(&self, image: &Image) -> Result<Shift, Rejection> {
        let change = |(&at, value): (&usize, &Linear)| (at, value.clone().plus_times(-1, &Linear::variable(at)));
        let changes: Vec<_> = image.iter().map(change).collect();
        if !changes.iter().all(|(_, change)| change.is_constant()) {
            return Err(Rejection::BadTrackedForms);
        }
        let along = |scale: &TrackedForm| {
            let parts = changes.iter().map(|(at, change)| scale.form.coefficient(*at) * &change.constant);
            i32::try_from(parts.sum::<IBig>()).map(i64::from).map_err(|_| Rejection::TooLarge)
        };
        self.scales.iter().map(along).collect::<Result<_, _>>().map(Shift)
    }

    /// The literal that holds just where `reading` holds at the shifted point.
    #[inline]
    pub fn literal(&self, reading: &Reading, Shift(changes): &Shift) -> Result<Literal, Rejection> {
        Ok(match reading {
            &Reading::Threshold { scale, bound, holds } => {
                self.reaches(scale, bound - changes[scale]).ok_or(Rejection::BadTrackedForms)? ^ Literal::from(!holds)
            }
            Reading::Even(even, support) => {
                even ^ Literal::from(support.iter().map(|&at| changes[at]).sum::<i64>() % 2 != 0)
            }
        })
    }

    /// `combination` of scales, less the same combination written in variables, as sides with positive weights.
    pub fn identity(&self, combination: &Linear, poller: &mut Poller) -> Result<Vec<(Side, i64)>, Rejection> {
        if !(combination.is_over(self.scales.len()) && combination.constant.is_zero()) {
            return Err(Rejection::BadTrackedForms);
        }
        poller.tick(16 + combination.terms().len() * self.variables)?;
        let less = |sum: Linear, (scale, weight): (usize, &IBig)| sum.plus_times(-weight, &self.scales[scale].form);
        let term = |(scale, weight)| {
            let weight = i64::from(i16::try_from(weight).map_err(|_| Rejection::TooLarge)?);
            Ok((2 * scale + usize::from(weight < 0), weight.abs()))
        };
        combination.terms().fold(combination.clone(), less).terms().map(term).collect()
    }

    /// An inequality for each of `literals`. The parity of a variable gives `0 >= 0`, and in all the others it replaces
    /// that variable by twice itself plus the parity.
    pub fn facts(&self, literals: &[Literal], poller: &mut Poller) -> Result<Vec<Linear>, Rejection> {
        let (mut facts, mut halved) = (Vec::new(), Image::new());
        for &literal in literals {
            poller.tick(16 + self.variables)?;
            facts.push(match self.ceiling(literal) {
                Some((side, most)) => self.scales[side / 2].form.times(if side % 2 == 0 { -1 } else { 1 }).plus(most),
                None => {
                    let is_its_parity = |&at: &usize| self.odd.get(&Support::from([at])) == Some(&(literal & !1));
                    let variable = (0..self.variables).find(is_its_parity).ok_or(Rejection::UnknownLiteral)?;
                    halved.insert(variable, Linear::variable(variable).times(2).plus(1 - literal % 2));
                    Linear::default()
                }
            });
        }
        facts.into_iter().map(|fact| Ok(poller.tick(self.variables).map(|()| fact.substitute(&halved))?)).collect()
    }
}

pub fn support(form: &Linear) -> Support {
    form.terms().filter(|(_, coefficient)| *coefficient % 2 != 0).map(|(variable, _)| variable).collect()
}
