//! The propositions that all cases share: each threshold of each form, and some parities.

use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_check::Scale;
use nimstrata_core::formula::{Linear, Node};

use super::parity::{self, Support};
use super::solver::{ALWAYS, Literal, NEVER};
use crate::Undecided;
use crate::query::{Goal, Image, Query, Reading, read};
use crate::verdict::Meter;

/// No coefficient, threshold or shift is larger, so that sums of them fit machine integers.
const LARGEST: i32 = 1 << 10;
const MOST_THRESHOLDS: i32 = 64;
const MOST_SCALES: usize = 256;
const MOST_PARITIES: usize = 1 << 10;

/// Side `2 s` is the form of scale `s`, and side `2 s + 1` is its negative. Every threshold is a ceiling on a side.
pub type Side = usize;

/// What an atom asks of a point that is not shifted.
pub enum Question {
    /// Each of these sides is at most the number beside it.
    Ceilings(Vec<(Side, i32)>),
    /// The parity with this number is odd, or even.
    Parity(usize, bool),
}

/// What a move adds to each variable, and to each scale.
pub struct Shift {
    pub variables: Vec<i32>,
    scales: Vec<i32>,
}

pub struct Scales {
    pub variables: usize,
    /// The variables come first.
    pub scales: Vec<Scale>,
    pub parities: Vec<Support>,
    /// For each node of the region that is an atom.
    pub questions: Vec<Option<Question>>,
    coefficients: Vec<Vec<i32>>,
    /// Whether each scale is free of negative coefficients.
    is_count: Vec<bool>,
    /// The literal of the least threshold of each scale, and then that of the first parity.
    firsts: Vec<Literal>,
    /// What each literal of a threshold says.
    ceilings: Vec<(Side, i32)>,
}

impl Scales {
    pub fn new(query: &Query, meter: &mut Meter) -> Result<Self, Undecided> {
        let variables = query.sizes.len();
        let mut this = Self {
            variables,
            scales: Vec::new(),
            parities: (0..variables).map(|variable| vec![variable]).collect(),
            questions: Vec::new(),
            coefficients: Vec::new(),
            is_count: Vec::new(),
            firsts: vec![2],
            ceilings: Vec::new(),
        };
        for variable in 0..variables {
            this.ceiling_of(Linear::variable(variable).plus(-1))?;
        }
        for node in query.region.nodes() {
            let reading = if let Node::Atom(atom) = node { Some(read(atom, &Image::new())) } else { None };
            let question = reading.map(|reading| this.question(reading)).transpose()?;
            this.questions.push(question);
        }
        let mut needed = Vec::new();
        let asked = this.questions.iter().flatten().flat_map(|question| match question {
            Question::Ceilings(ceilings) => &ceilings[..],
            Question::Parity(..) => &[],
        });
        let asked = asked.copied().unique().collect_vec();
        for leaf in query.goal.leaves() {
            match leaf {
                Goal::Holds(number) if number.is_constant() => {}
                Goal::Holds(inequality) => needed.push(this.ceiling_of(inequality.clone())?),
                Goal::Lands { image, .. } => {
                    meter.spend(asked.len() / 8)?;
                    let shift = this.shift(image)?;
                    needed.extend(asked.iter().map(|&(side, most)| (side, most - shift.of(side))));
                }
                Goal::All(_) | Goal::Any(_) => {}
            }
        }
        this.number_thresholds(needed)?;
        let opposing = this.scales.iter().zip(&this.is_count).filter(|(_, is_count)| !**is_count);
        parity::connect(&mut this.parities, opposing.map(|(scale, _)| parity::support(&scale.form)), meter)?;
        if this.parities.len() > MOST_PARITIES { Err(Undecided::TooLarge) } else { Ok(this) }
    }

    fn question(&mut self, reading: Reading) -> Result<Question, Undecided> {
        match reading {
            Reading::Bounds(bounds) => {
                bounds.into_iter().map(|bound| self.ceiling_of(bound)).try_collect().map(Question::Ceilings)
            }
            Reading::Divisible(sum, 2) => {
                Ok(Question::Parity(parity::place(&mut self.parities, parity::support(&sum)), &sum.constant % 2 != 0))
            }
            Reading::Divisible(..) => Err(Undecided::TooLarge),
        }
    }

    /// The inequality as a ceiling, on a new scale if need be.
    fn ceiling_of(&mut self, inequality: Linear) -> Result<(Side, i32), Undecided> {
        let form = inequality.clone().threshold().0;
        if self.scales.iter().all(|scale| scale.form != form) {
            if form.is_constant() || self.scales.len() == MOST_SCALES {
                return Err(Undecided::TooLarge);
            }
            let row: Vec<i32> = (0..self.variables).map(|variable| small(&form.coefficient(variable))).try_collect()?;
            self.is_count.push(row.iter().all(|&coefficient| coefficient >= 0));
            self.coefficients.push(row);
            self.scales.push(Scale { form, least: 1, most: 0 });
        }
        self.known_ceiling(inequality)
    }

    pub fn known_ceiling(&self, inequality: Linear) -> Result<(Side, i32), Undecided> {
        let (form, bound, holds) = inequality.threshold();
        let scale = self.scales.iter().position(|scale| scale.form == form).ok_or(Undecided::TooLarge)?;
        Ok(if holds { (2 * scale + 1, -small(&bound)?) } else { (2 * scale, small(&bound)? - 1) })
    }

    fn number_thresholds(&mut self, needed: Vec<(Side, i32)>) -> Result<(), Undecided> {
        let thresholds =
            needed.into_iter().map(|(side, most)| (side / 2, if side % 2 == 0 { most + 1 } else { -most }));
        let windows = thresholds.into_grouping_map().minmax();
        self.ceilings = vec![(0, i32::MAX); 2];
        for (number, scale) in self.scales.iter_mut().enumerate() {
            let (least, most) = windows.get(&number).and_then(|window| window.into_option()).unwrap_or((1, 1));
            (scale.least, scale.most) = if self.is_count[number] { (1, most.max(1)) } else { (least, most) };
            if scale.most - scale.least >= MOST_THRESHOLDS {
                return Err(Undecided::TooLarge);
            }
            let both_ways = |threshold: i32| [(2 * number + 1, -threshold), (2 * number, threshold - 1)];
            self.ceilings.extend((scale.least..=scale.most).flat_map(both_ways));
            self.firsts.push(self.ceilings.len() as Literal);
        }
        Ok(())
    }

    pub fn shift(&self, image: &Image) -> Result<Shift, Undecided> {
        let mut variables = vec![0; self.variables];
        for (&variable, value) in image {
            let change = value.clone().plus_times(-1, &Linear::variable(variable));
            variables[variable] =
                if change.is_constant() { small(&change.constant)? } else { Err(Undecided::TooLarge)? };
        }
        let along = |row: &Vec<i32>| small(&row.iter().zip(&variables).map(|(&a, &b)| i64::from(a * b)).sum::<i64>());
        Ok(Shift { scales: self.coefficients.iter().map(along).try_collect()?, variables })
    }

    pub fn propositions(&self) -> usize {
        self.ceilings.len() / 2 + self.parities.len()
    }

    pub fn is_count(&self, scale: usize) -> bool {
        self.is_count[scale]
    }

    /// The ceiling that holds at every point: 0 on the negative of a count, and otherwise none.
    pub fn natural_ceiling(&self, side: Side) -> Option<i32> {
        (side % 2 == 1 && self.is_count[side / 2]).then_some(0)
    }

    /// The strongest literal that follows when `side` is at most `most`.
    #[inline]
    pub fn at_most(&self, side: Side, most: i32) -> Literal {
        let (scale, first) = (&self.scales[side / 2], self.firsts[side / 2]);
        let threshold = |threshold: i32| first + 2 * (threshold - scale.least) as Literal;
        match side % 2 {
            0 if most >= scale.most => ALWAYS,
            0 if most < 0 && self.is_count[side / 2] => NEVER,
            0 => threshold((most + 1).max(scale.least)) ^ 1,
            _ if -most < scale.least => ALWAYS,
            _ => threshold((-most).min(scale.most)),
        }
    }

    /// What `literal` says, if it is about a threshold.
    #[inline]
    pub fn ceiling(&self, literal: Literal) -> Option<(Side, i32)> {
        self.ceilings.get(literal as usize).copied().filter(|_| literal > NEVER)
    }

    pub fn inequality(&self, (side, most): (Side, i32)) -> Linear {
        self.scales[side / 2].form.times(if side % 2 == 0 { -1 } else { 1 }).plus(most)
    }

    /// The literal that says that the parity with this number is odd. Those of the variables come first.
    pub fn odd(&self, parity: usize) -> Literal {
        (self.ceilings.len() + 2 * parity) as Literal
    }

    /// The literals whose conjunction is the atom at `node`, after `shift`.
    pub fn literals(&self, node: usize, shift: &Shift) -> [Literal; 2] {
        let mut literals = [ALWAYS; 2];
        match &self.questions[node] {
            Some(Question::Ceilings(ceilings)) => {
                for (literal, &(side, most)) in literals.iter_mut().zip(ceilings) {
                    *literal = self.at_most(side, most - shift.of(side));
                }
            }
            &Some(Question::Parity(parity, odd)) => {
                let moved: i32 = self.parities[parity].iter().map(|&variable| shift.variables[variable]).sum();
                literals[0] = self.odd(parity) ^ Literal::from(odd == (moved % 2 != 0));
            }
            None => {}
        }
        literals
    }

    /// Clauses that hold at every point: thresholds imply lower ones, values have parities, and parities add up.
    pub fn axioms(&self) -> Vec<Vec<Literal>> {
        let numbers: HashMap<&Support, usize> = self.parities.iter().zip(0..).collect();
        let mut clauses = Vec::new();
        for (number, scale) in self.scales.iter().enumerate() {
            let reaches = |threshold: i32| self.at_most(2 * number + 1, -threshold);
            clauses.extend((scale.least..scale.most).map(|lower| vec![reaches(lower + 1) ^ 1, reaches(lower)]));
            if let Some(&parity) = numbers.get(&parity::support(&scale.form)) {
                let fits = |value: i32| self.odd(parity) ^ Literal::from(value % 2 == 0);
                let values = scale.least - i32::from(self.is_count[number])..scale.most;
                clauses.extend(values.map(|value| vec![reaches(value) ^ 1, reaches(value + 1), fits(value)]));
            }
        }
        clauses.extend(numbers.get(&Support::new()).map(|&parity| vec![self.odd(parity) ^ 1]));
        for [first, second, third] in parity::triples(&self.parities) {
            let [first, second, third] = [first, second, third].map(|parity| self.odd(parity));
            let signs = [[1, 1, 1], [1, 0, 0], [0, 1, 0], [0, 0, 1]];
            clauses.extend(signs.map(|[a, b, c]| vec![first ^ a, second ^ b, third ^ c]));
        }
        clauses
    }

    /// The sides, each with a positive weight, that add up to 0 when `combination` is balanced by variables.
    pub fn identity(&self, combination: &Linear) -> Result<Vec<(Side, i32)>, Undecided> {
        let forms = combination.terms().map(|(scale, weight)| (weight.clone(), &self.scales[scale].form));
        let identity = forms.fold(combination.clone(), |sum, (weight, form)| sum.plus_times(-weight, form));
        let term = |(scale, weight)| small(weight).map(|weight| (2 * scale + usize::from(weight < 0), weight.abs()));
        identity.terms().map(term).collect()
    }
}

impl Shift {
    fn of(&self, side: Side) -> i32 {
        self.scales[side / 2] * if side.is_multiple_of(2) { 1 } else { -1 }
    }
}

fn small<T: Clone + TryInto<i32>>(number: &T) -> Result<i32, Undecided> {
    number.clone().try_into().ok().filter(|number| (-LARGEST..=LARGEST).contains(number)).ok_or(Undecided::TooLarge)
}
