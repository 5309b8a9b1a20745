//! Finds measures that every move lowers in lexicographic order, so that play ends.
//!
//! Each measure in turn is raised by no move that is left, and the moves that it lowers are then set aside. A weighted
//! total is fitted to sample moves until no move raises it. Failing that, measures of a few common shapes are tried.

use dashu_int::IBig;
use itertools::Itertools;
use nimstrata_check::Poller;
use nimstrata_check::descent::failure_to_descend;
use nimstrata_check::obligation::Condition::{self, All, Any, NonNegative};
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::{Linear, Test};
use nimstrata_core::game::{Rule, VectorRules};

use crate::clauses::Solver;
use crate::verdict::Undecided;
use crate::weights;

const MOST_MEASURES: usize = 64;
const MOST_FITS: usize = 24;
/// Sums of the largest few variables take a form for each subset, so they are tried only among this many.
const MOST_SORTED: usize = 10;

/// The largest of some forms.
pub type Measure = Vec<Linear>;

/// Measures under which every legal move descends. `None` if none were found, as when play need not end.
pub fn ranking(rules: &VectorRules, budget: &Budget) -> Result<Option<Vec<Measure>>, Undecided> {
    let mut left = MovesLeft {
        variables: rules.variables,
        rules: Vec::new(),
        samples: Vec::new(),
        poller: Poller::searching(budget),
    };
    for rule in &rules.moves {
        // With no measures, no legal move descends.
        let alone = VectorRules { moves: vec![rule.clone()], domain: rules.domain.clone(), ..*rules };
        left.rules.push((rule, Solver::new(&failure_to_descend(&alone, &[])?, &[], &mut left.poller)?));
    }
    let mut measures = Vec::new();
    while left.sample_afresh()? || measures.is_empty() {
        let measure = match left.weighted_total()? {
            None => left.first_useful(shapes(rules))?,
            total => total,
        };
        let Some(measure) = measure.filter(|_| measures.len() < MOST_MEASURES) else { return Ok(None) };
        for (rule, solver) in &mut left.rules {
            let is_lowered = solver.encoding.literal(&lowers(&measure, rule), &mut left.poller)?;
            solver.require_literal(is_lowered ^ 1);
        }
        measures.push(measure);
    }
    Ok(Some(measures))
}

/// The legal moves that no measure so far lowers.
struct MovesLeft<'a> {
    variables: usize,
    rules: Vec<(&'a Rule, Solver)>,
    /// What some of them take from each variable.
    samples: Vec<Linear>,
    poller: Poller<'a>,
}

impl MovesLeft<'_> {
    /// Takes one sample of each rule, and says whether there is any.
    fn sample_afresh(&mut self) -> Result<bool, Undecided> {
        self.samples.clear();
        self.sample(|_| All(Vec::new()))
    }

    /// Adds a sample of each rule that can meet `wanted`, and says whether some can.
    fn sample(&mut self, wanted: impl Fn(&Rule) -> Condition) -> Result<bool, Undecided> {
        let before = self.samples.len();
        for (rule, solver) in &mut self.rules {
            let assumption = solver.encoding.literal(&wanted(rule), &mut self.poller)?;
            let Some(point) = solver.point(&[assumption], &mut self.poller)? else { continue };
            let taken = rule.updates.iter().map(|(&entry, new)| (entry, &point[entry] - new.value(&point)));
            self.samples.push(Linear::from_terms(taken));
        }
        Ok(self.samples.len() > before)
    }

    /// A total with natural weights that no move raises, and that all samples lower, or else some.
    fn weighted_total(&mut self) -> Result<Option<Measure>, Undecided> {
        for _ in 0..MOST_FITS {
            let each = self.samples.iter().cloned().chain((0..self.variables).map(Linear::variable));
            let all_fall = each.map(|sum| sum.plus(-1)).collect_vec();
            let together = self.samples.iter().fold(Linear::number(-1), |sum, loss| sum.plus_times(1, loss));
            let found = match weights::solve(&all_fall, self.variables, &mut self.poller)? {
                Err(_) => weights::solve(&[&self.samples[..], &[together]].concat(), self.variables, &mut self.poller)?,
                found => found,
            };
            let Ok(weights) = found else { break };
            let total = vec![Linear::from_terms((0..).zip(weights))];
            if !self.sample(|rule| raises(&total, rule))? {
                return Ok(Some(total));
            }
        }
        Ok(None)
    }

    fn first_useful(&mut self, measures: impl Iterator<Item = Measure>) -> Result<Option<Measure>, Undecided> {
        for measure in measures {
            if !self.sample(|rule| raises(&measure, rule))? && self.sample(|rule| lowers(&measure, rule))? {
                return Ok(Some(measure));
            }
        }
        Ok(None)
    }
}

/// Some form on one side of the move is above all forms on the other.
fn exceeds(larger: &[Linear], smaller: &[Linear]) -> Condition {
    let above = |large: &Linear, small| NonNegative(large.clone().plus_times(-1, small).plus(-1));
    Any(larger.iter().map(|large| All(smaller.iter().map(|small| above(large, small)).collect())).collect())
}

fn after(measure: &[Linear], rule: &Rule) -> Measure {
    measure.iter().map(|form| form.substitute(&rule.updates)).collect()
}

fn raises(measure: &[Linear], rule: &Rule) -> Condition {
    exceeds(&after(measure, rule), measure)
}

/// A fall counts only from a value that is not negative.
fn lowers(measure: &[Linear], rule: &Rule) -> Condition {
    exceeds(measure, &[after(measure, rule), vec![Linear::number(-1)]].concat())
}

/// Single variables; the sums of the largest few; the larger and the distance of two; and the room below a bound.
fn shapes(rules: &VectorRules) -> impl Iterator<Item = Measure> + use<> {
    let all = (0..rules.variables).collect_vec();
    let sum = |variables: Vec<usize>| Linear::from_terms(variables.into_iter().map(|variable| (variable, 1)));
    // One or two variables may be no heaps, but say whose turn it is or whether a pass is left.
    let groups =
        (all.len().saturating_sub(2)..=all.len()).rev().flat_map(|size| all.clone().into_iter().combinations(size));
    let groups = groups.take(if all.len() > MOST_SORTED { 1 } else { usize::MAX }).collect_vec();
    let sorted = groups.into_iter().flat_map(move |group| {
        let counts = 1..if group.len() > MOST_SORTED { 2 } else { group.len() + 1 };
        counts.map(move |count| group.iter().copied().combinations(count).map(sum).collect_vec())
    });
    // A variable that rises is held back by another, or by the numbers in the rules.
    let formulas = rules.moves.iter().flat_map(|rule| &rule.condition).chain(&rules.domain);
    let in_atoms = formulas.flat_map(|formula| formula.atoms()).map(|atom| match atom.test {
        Test::AtLeast(bound) | Test::AtMost(bound) | Test::Equals(bound) => IBig::from(bound.unsigned_abs()),
        Test::Congruent { .. } => IBig::ZERO,
    });
    let bound = Linear::number(in_atoms.unique().sum::<IBig>());
    let rising = all.iter().map(|&variable| vec![variable]).chain([all.clone()]);
    let rooms = rising.map(|rising| vec![bound.clone().plus_times(-1, &sum(rising))]).collect_vec();
    let singles = (0..rules.variables).map(|variable| vec![Linear::variable(variable)]);
    let pairs = all.into_iter().permutations(2).flat_map(move |pair| {
        let (first, second) = (Linear::variable(pair[0]), Linear::variable(pair[1]));
        let gap = first.clone().plus_times(-1, &second);
        [vec![first, second], vec![gap.times(-1), gap.clone()], vec![gap.plus_times(1, &bound)]]
    });
    singles.chain(sorted).chain(rooms).chain(pairs)
}
