//! The induction step of a vector or graph game, whose moves may be by any amount.

use dashu_int::IBig;
use itertools::Itertools;
use nimstrata_core::formula::{Formula, Linear};
use nimstrata_core::game::{Convention, Move};

use super::query::{Goal, Image, Query, narrow};
use super::simplex::Simplex;
use super::verdict::Meter;
use super::{Flaw, Undecided, clauses};

/// A move with its amounts filled in.
pub struct Play {
    /// The move is legal when each of these is at least 0.
    pub legal: Vec<Linear>,
    pub image: Image,
}

impl Play {
    pub fn new(rule: &Move, amounts: &[Linear]) -> Self {
        let once = Linear::number(1);
        let scaled = |vector: &[i64], times: &Linear| {
            let taken = vector.iter().enumerate().filter(|&(_, &factor)| factor != 0);
            (vec![times.clone().plus(-1)], taken.map(|(entry, &factor)| (entry, times.times(factor))).collect_vec())
        };
        let (mut legal, taken) = match rule {
            Move::Subtract(vector) => scaled(vector, &once),
            Move::Multiple(vector) => scaled(vector, &amounts[0]),
            Move::AnyFrom(heaps) => {
                let beyond_one = amounts.iter().fold(once.times(-1), |total, amount| total.plus_times(1, amount));
                ([amounts, &[beyond_one]].concat(), heaps.iter().copied().zip(amounts.to_vec()).collect())
            }
            Move::Edge { to, weight, .. } => {
                let token = (0, Linear::variable(0).plus(-IBig::from(*to)));
                (vec![amounts[0].clone().plus(-1)], vec![token, (*weight, amounts[0].clone())])
            }
        };
        let mut image = Image::new();
        for (entry, amount) in taken {
            let left = image.entry(entry).or_insert_with(|| Linear::variable(entry));
            *left = left.clone().plus_times(-1, &amount);
        }
        legal.extend(image.values().cloned());
        Self { legal, image }
    }

    /// The move with variables for amounts, numbered from `first`.
    pub fn open(rule: &Move, first: usize) -> Self {
        Self::new(rule, &(first..first + amount_count(rule)).map(Linear::variable).collect_vec())
    }

    pub fn wins(&self) -> Goal {
        Goal::All(self.legal.iter().cloned().map(Goal::Holds).chain([Goal::inside(&self.image)]).collect())
    }

    pub fn fails(&self) -> Goal {
        let illegal = self.legal.iter().map(|condition| Goal::Holds(condition.negation()));
        Goal::Any(illegal.chain([Goal::outside(&self.image)]).collect())
    }
}

pub fn amount_count(rule: &Move) -> usize {
    match rule {
        Move::Subtract(_) => 0,
        Move::AnyFrom(heaps) => heaps.len(),
        Move::Multiple(_) | Move::Edge { .. } => 1,
    }
}

/// Inequalities that all hold exactly when `rule` can be played with some amounts.
pub fn playable(rule: &Move) -> Vec<Linear> {
    match rule {
        Move::AnyFrom(heaps) => vec![Linear::from_terms(heaps.iter().map(|&heap| (heap, 1))).plus(-1)],
        _ => Play::new(rule, &[Linear::number(1)]).legal,
    }
}

/// The moves that can be made with the token at one vertex, or all moves of a game with no token.
pub struct Turn<'a> {
    pub moves: &'a [Move],
    pub convention: Convention,
    pub place: Option<usize>,
    pub region: &'a Formula,
}

impl Turn<'_> {
    /// Each move, with its index among all those of the family.
    pub fn rules(&self) -> impl Iterator<Item = (usize, &Move)> + Clone {
        self.moves.iter().enumerate().filter(|(_, rule)| match rule {
            Move::Edge { from, .. } => self.place == Some(*from),
            _ => true,
        })
    }

    pub fn most_amounts(&self) -> usize {
        self.moves.iter().map(amount_count).max().unwrap_or(0)
    }

    fn here(&self) -> Image {
        self.place.iter().map(|&vertex| (0, Linear::number(vertex))).collect()
    }

    /// A position wrongly called P, and the amounts of a move that shows it.
    pub fn wrongly_p(&self, variables: usize) -> Goal {
        let mut reasons = self.rules().map(|(_, rule)| Play::open(rule, variables).wins()).collect_vec();
        if self.convention == Convention::Misere {
            let blocked = |rule| Goal::Any(playable(rule).iter().map(|need| Goal::Holds(need.negation())).collect());
            reasons.push(Goal::All(self.rules().map(|(_, rule)| blocked(rule)).collect()));
        }
        Goal::All(vec![Goal::inside(&self.here()), Goal::Any(reasons)])
    }

    /// The parts of the goal of a position wrongly called N, but for the moves by any amount.
    pub fn wrongly_n(&self) -> Vec<Goal> {
        let fixed = self.rules().filter(|(_, rule)| amount_count(rule) == 0);
        let mut parts = vec![Goal::outside(&self.here())];
        parts.extend(fixed.map(|(_, rule)| Play::new(rule, &[]).fails()));
        if self.convention == Convention::Misere {
            let open = |rule| Goal::All(playable(rule).into_iter().map(Goal::Holds).collect());
            parts.push(Goal::Any(self.rules().map(|(_, rule)| open(rule)).collect()));
        }
        parts
    }

    /// A move from `position` into the region: its index, and the position followed by its amounts.
    pub fn winning_move(&self, position: &[IBig], meter: &mut Meter) -> Result<Option<(usize, Vec<IBig>)>, Undecided> {
        let known = position.iter().cloned().map(Linear::number);
        // The solver sees only the amounts, which it numbers from 0.
        let fixed: Image = (0..).zip(known.chain((0..self.most_amounts()).map(Linear::variable))).collect();
        for (index, rule) in self.rules().filter(|(_, rule)| can_play(rule, position)) {
            let Play { legal, image } = Play::open(rule, position.len());
            let entry = |entry| (entry, image.get(&entry).unwrap_or(&Linear::variable(entry)).substitute(&fixed));
            let legal = legal.iter().map(|condition| condition.substitute(&fixed)).collect();
            let goal = Play { legal, image: (0..position.len()).map(entry).collect() }.wins();
            let query = Query { region: self.region, sizes: &[], amounts: amount_count(rule), goal };
            if let Some(amounts) = clauses::any_point(&query, meter)? {
                return Ok(Some((index, [position, &amounts].concat())));
            }
        }
        Ok(None)
    }

    pub fn explain(&self, position: &[u64], meter: &mut Meter) -> Result<Option<Flaw>, Undecided> {
        let is_p = self.region.holds(position);
        let position = position.iter().map(|&entry| IBig::from(entry)).collect_vec();
        if !self.rules().any(|(_, rule)| can_play(rule, &position)) {
            return Ok((is_p != self.convention.terminal().is_p()).then_some(Flaw::Terminal));
        }
        let Some((rule, point)) = self.winning_move(&position, meter)? else {
            return Ok((!is_p).then_some(Flaw::NoMoveToP));
        };
        let mut option = position;
        for (entry, value) in Play::open(&self.moves[rule], option.len()).image {
            option[entry] = value.value(&point);
        }
        is_p.then(|| narrow(&option).map(Flaw::MoveToP).ok_or(Undecided::FarCounterexample)).transpose()
    }
}

fn can_play(rule: &Move, position: &[IBig]) -> bool {
    playable(rule).iter().all(|need| need.value(position) >= IBig::ZERO)
}

/// A weight for each variable of a vector game, such that every move lowers the total.
pub fn descending_weights(moves: &[Move], variables: usize, meter: &mut Meter) -> Result<Vec<u64>, Undecided> {
    let mut simplex = Simplex::new(variables, variables);
    let positive = (0..variables).map(Linear::variable);
    let losses = moves.iter().filter_map(|rule| match rule {
        Move::Subtract(vector) | Move::Multiple(vector) => Some(Linear::from_terms((0..).zip(vector.iter().copied()))),
        _ => None,
    });
    let facts = positive.chain(losses).map(|loss| loss.plus(-1)).collect_vec();
    if simplex.assume_all(&facts).is_err() || simplex.settle(meter)?.is_err() {
        return Err(Undecided::MayNotEnd);
    }
    narrow(simplex.numerators()).ok_or(Undecided::TooLarge)
}
