//! The induction step, stated as conditions that no point may satisfy.
//!
//! If play ends, a region is the set of P-positions exactly when it is right at positions with no move, no move leads
//! from the region into it, and from every other position some move does.

use std::collections::{BTreeMap, BTreeSet};

use nimstrata_core::budget::Budget;
use nimstrata_core::formula::{Form, Formula, Linear, Test};
use nimstrata_core::game::{Convention, Move};

use super::rules::Options;
use super::{Rejection, Witness};
use Condition::{All, Any, NonNegative, Region};

/// New values for some variables. The others stay as they are.
pub type Image = BTreeMap<usize, Linear>;

/// A statement about a point.
#[derive(Clone)]
pub enum Condition {
    /// The region does, or does not, hold at the image of the point. Its value is never used at a negative entry.
    Region(Image, bool),
    NonNegative(Linear),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

/// No integer point whose first `naturals` entries are at least 0 may satisfy `condition`.
#[derive(Clone)]
pub struct Obligation {
    pub naturals: usize,
    /// The position, then the amounts of a move. A proof numbers its own variables from here on.
    pub variables: usize,
    pub region: Formula,
    pub condition: Condition,
}

/// A region over the totals of variables that all its atoms treat alike.
pub struct Merged {
    pub region: Formula,
    pub class_of: Vec<usize>,
    classes: usize,
}

impl Merged {
    pub fn new(formula: &Formula, variables: usize) -> Self {
        let mut columns = vec![Vec::new(); variables];
        for (row, atom) in formula.atoms().enumerate() {
            atom.form.terms().iter().for_each(|&(variable, coefficient)| columns[variable].push((row, coefficient)));
        }
        let (mut numbers, mut firsts, mut class_of) = (BTreeMap::new(), Vec::new(), Vec::new());
        for (variable, column) in columns.iter().enumerate() {
            class_of.push(*numbers.entry(column).or_insert_with(|| {
                firsts.push(variable);
                firsts.len() - 1
            }));
        }
        let region = formula.map_atoms(|builder, atom| {
            builder.atom(Form::from_coefficients(firsts.iter().map(|&first| atom.form.coefficient(first))), atom.test)
        });
        Self { region, class_of, classes: firsts.len() }
    }

    /// The image of a position from which the heaps `taken` are removed, and to which the heaps `added` are added.
    fn image(&self, taken: &[usize], added: &[usize]) -> Image {
        let mut image = Image::new();
        for (heaps, change) in [(taken, -1), (added, 1)] {
            for class in heaps.iter().map(|&heap| self.class_of[heap]) {
                image.entry(class).or_insert_with(|| Linear::variable(class)).constant += change;
            }
        }
        image
    }

    fn obligation(&self, condition: Condition) -> Obligation {
        Obligation { naturals: self.classes, variables: self.classes, region: self.region.clone(), condition }
    }

    /// The region holds nowhere.
    pub fn emptiness(&self) -> Obligation {
        self.obligation(Region(Image::new(), true))
    }

    /// Beside any position of the first `beside` variables, the heaps `from` and the heaps `to` have the same outcome.
    pub fn reduction(&self, from: &[usize], to: &[usize], beside: usize) -> Obligation {
        let absent = (0..self.classes).filter(|class| !self.class_of[..beside].contains(class));
        let absent = absent.map(|class| NonNegative(Linear::variable(class).times(-1)));
        let differ = |holds: bool| All(vec![Region(self.image(&[], from), holds), Region(self.image(&[], to), !holds)]);
        self.obligation(All(absent.chain([Any(vec![differ(true), differ(false)])]).collect()))
    }

    /// The two obligations of a heap game. A class that is not empty may consist of any of its heaps.
    pub fn heap_step(
        &self,
        heaps: &BTreeSet<(usize, Options)>,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Vec<Obligation>, Rejection> {
        let mut members = vec![BTreeSet::<BTreeSet<Image>>::new(); self.classes];
        for (heap, options) in heaps {
            budget.check()?;
            members[self.class_of[*heap]].insert(options.iter().map(|left| self.image(&[*heap], left)).collect());
        }
        let (mut wrongly_p, mut can_be_stuck) = (Vec::new(), Vec::new());
        let (mut wrongly_n, mut can_move) = (vec![Region(Image::new(), false)], Vec::new());
        let loses = |options: &BTreeSet<Image>| All(options.iter().map(|image| Region(image.clone(), false)).collect());
        for (class, members) in members.iter().enumerate() {
            budget.check()?;
            let present = Linear::variable(class).plus(-1);
            let (absent, present) = (NonNegative(present.negation()), NonNegative(present));
            let options: BTreeSet<_> = members.iter().flatten().cloned().collect();
            let wins = Any(options.into_iter().map(|image| Region(image, true)).collect());
            wrongly_p.push(All(vec![present.clone(), wins]));
            if members.iter().all(|options| !options.is_empty()) {
                can_be_stuck.push(absent.clone());
            }
            wrongly_n.push(Any(vec![absent, All(vec![present.clone(), Any(members.iter().map(loses).collect())])]));
            let movable = members.iter().filter(|options| !options.is_empty());
            can_move.push(All(vec![present, Any(movable.map(loses).collect())]));
        }
        if convention == Convention::Misere {
            wrongly_p.push(All(can_be_stuck));
            wrongly_n.push(Any(can_move));
        }
        Ok(vec![
            self.obligation(All(vec![Region(Image::new(), true), Any(wrongly_p)])),
            self.obligation(All(wrongly_n)),
        ])
    }
}

/// The two obligations of a vector game, or of a graph game with the token at `place`.
pub fn vector_step(
    (region, variables): (&Formula, usize),
    (moves, convention): (&[Move], Convention),
    place: Option<usize>,
    witnesses: &[Witness],
) -> Result<[Obligation; 2], Rejection> {
    let here: Image = place.map(|vertex| (0, Linear::number(vertex))).into_iter().collect();
    let applies = |rule: &Move| !matches!(rule, Move::Edge { from, .. } if Some(*from) != place);
    let negations = |all: &[Linear]| all.iter().map(|each| NonNegative(each.negation())).collect::<Vec<_>>();
    let misses = |(legal, image): (Vec<Linear>, Image)| Any([negations(&legal), vec![Region(image, false)]].concat());
    let (mut wrongly_p, mut wrongly_n) = (Vec::new(), vec![Region(here.clone(), false)]);
    let (mut stuck, mut can_move) = (Vec::new(), Vec::new());
    for rule in moves.iter().filter(|rule| applies(rule)) {
        let unknowns: Vec<_> = (variables..variables + amounts(rule)).map(Linear::variable).collect();
        let (legal, image) = play(rule, &unknowns);
        wrongly_p.push(All(legal.into_iter().map(NonNegative).chain([Region(image, true)]).collect()));
        if unknowns.is_empty() {
            wrongly_n.push(misses(play(rule, &[])));
        }
        let possible = match rule {
            Move::AnyFrom(heaps) => vec![Linear::from_terms(heaps.iter().map(|&heap| (heap, 1))).plus(-1)],
            _ => play(rule, &[Linear::number(1)]).0,
        };
        stuck.push(Any(negations(&possible)));
        can_move.push(All(possible.into_iter().map(NonNegative).collect()));
    }
    if convention == Convention::Misere {
        wrongly_p.push(All(stuck));
        wrongly_n.push(Any(can_move));
    }
    for witness in witnesses {
        let rule = moves.get(witness.rule).filter(|rule| amounts(rule) == witness.amounts.len());
        let rule = rule.ok_or(Rejection::BadWitness)?;
        if applies(rule) {
            wrongly_n.push(misses(play(rule, &witness.amounts)));
        }
    }
    let obligation = |extra: usize, condition| Obligation {
        naturals: variables,
        variables: variables + extra,
        region: region.clone(),
        condition,
    };
    let most_amounts = moves.iter().map(amounts).max().unwrap_or(0);
    Ok([obligation(most_amounts, All(vec![Region(here, true), Any(wrongly_p)])), obligation(0, All(wrongly_n))])
}

/// How many amounts the player chooses.
fn amounts(rule: &Move) -> usize {
    match rule {
        Move::Subtract(_) => 0,
        Move::Multiple(_) | Move::Edge { .. } => 1,
        Move::AnyFrom(heaps) => heaps.len(),
    }
}

/// The inequalities that make a move with these amounts legal, and where it leads.
fn play(rule: &Move, amounts: &[Linear]) -> (Vec<Linear>, Image) {
    let mut image = Image::new();
    let mut take = |entry: usize, factor: i64, amount: &Linear| {
        let before = image.remove(&entry).unwrap_or_else(|| Linear::variable(entry));
        image.insert(entry, before.plus_times(-i128::from(factor), amount));
    };
    let mut legal = Vec::new();
    match rule {
        Move::Subtract(vector) | Move::Multiple(vector) => {
            let times = if let Move::Multiple(_) = rule { amounts[0].clone() } else { Linear::number(1) };
            (0..).zip(vector).filter(|&(_, &taken)| taken != 0).for_each(|(entry, &taken)| take(entry, taken, &times));
            legal.push(times.plus(-1));
        }
        Move::AnyFrom(heaps) => {
            heaps.iter().zip(amounts).for_each(|(&heap, amount)| take(heap, 1, amount));
            legal.extend_from_slice(amounts);
            legal.push(amounts.iter().fold(Linear::number(-1), |sum, amount| sum.plus_times(1, amount)));
        }
        Move::Edge { to, weight, .. } => {
            take(*weight, 1, &amounts[0]);
            image.insert(0, Linear::number(*to));
            legal.push(amounts[0].clone().plus(-1));
        }
    }
    legal.extend(image.values().cloned());
    (legal, image)
}

/// What an atom says about the value of its form.
pub enum Meaning {
    /// Each of these is at least 0.
    Bounds(Vec<Linear>),
    /// This is a multiple of the modulus.
    Multiple(Linear, u64),
}

pub fn meaning(value: Linear, test: Test) -> Meaning {
    let at_least = |bound: i128| value.clone().plus_times(-1, &Linear::number(bound));
    match test {
        Test::AtLeast(bound) => Meaning::Bounds(vec![at_least(bound)]),
        Test::AtMost(bound) => Meaning::Bounds(vec![at_least(bound).times(-1)]),
        Test::Equals(target) => Meaning::Bounds(vec![at_least(target), at_least(target).times(-1)]),
        Test::Congruent { residue, modulus } => Meaning::Multiple(at_least(residue.into()), modulus),
    }
}
