//! Sample N-positions, general moves that win at them, and atoms that say why. A set of samples is the bits of a number.

use dashu_int::ops::DivEuclid;
use dashu_int::{IBig, UBig};
use hashbrown::{HashMap, HashSet};
use itertools::Itertools;
use nimstrata_check::Poller;
use nimstrata_check::obligation::Condition;
use nimstrata_check::vector_step::{Play, Turn};
use nimstrata_core::formula::{Atom, Formula, Linear};

use crate::vectors::implicant::{Conjunction, holds};
use crate::vectors::moves::{Aim, Example};
use crate::vectors::projection::Amounts;
use crate::verdict::Undecided;

/// An atom, and the value that it must have.
pub type Fact = (Atom, bool);

/// A line of a strategy.
pub struct Entry {
    pub when: Formula,
    pub rule: usize,
    pub amounts: Amounts,
    /// Which candidate it is.
    pub index: usize,
}

pub struct Candidate {
    pub rule: usize,
    pub amounts: Amounts,
    pub has_remainder: bool,
    is_winning: Condition,
    /// The samples at which it wins.
    pub wins: UBig,
}

pub struct Samples<'a> {
    turn: &'a Turn<'a>,
    seen: HashSet<Vec<u64>>,
    pub positions: Vec<Vec<u64>>,
    pub candidates: Vec<Candidate>,
    /// For each fact, how many samples it has been tried at, and those at which it holds.
    truth: HashMap<Fact, (usize, UBig)>,
    reasons: HashMap<(usize, usize), Vec<Fact>>,
}

impl<'a> Samples<'a> {
    pub fn new(turn: &'a Turn<'a>) -> Self {
        let (seen, positions, candidates, truth, reasons) = Default::default();
        Self { turn, seen, positions, candidates, truth, reasons }
    }

    /// Adds those of `positions` where `list` misses a winning move, and candidates so that one wins at each.
    pub fn extend(
        &mut self,
        mut positions: Vec<Vec<u64>>,
        list: &[Entry],
        poller: &mut Poller,
    ) -> Result<(), Undecided> {
        let turn = self.turn;
        // A move that is found far from the edges tends to serve near them too.
        positions.sort_by_key(|position| std::cmp::Reverse(position.iter().max().copied()));
        for mut position in positions {
            poller.tick(16 * (position.len() + self.candidates.len()) + turn.region.nodes().len())?;
            if let Some(place) = turn.place {
                position[0] = place as u64;
            }
            let is_outside = turn.rules.domain.as_ref().is_some_and(|domain| !domain.holds(&position));
            if is_outside || turn.region.holds(&position) {
                continue;
            }
            let chosen = list.iter().find(|entry| entry.when.holds(&position));
            if chosen.is_some_and(|entry| self.candidates[entry.index].wins_at(turn, &position))
                || !self.seen.insert(position.clone())
            {
                continue;
            }
            let mut is_won = false;
            for candidate in &mut self.candidates {
                is_won |= candidate.try_at(turn, self.positions.len(), &position);
            }
            self.positions.push(position);
            if !(is_won || self.propose(poller)?) {
                self.positions.pop();
            }
        }
        Ok(())
    }

    /// Adds the moves that win at the last sample, and says whether there is any.
    fn propose(&mut self, poller: &mut Poller) -> Result<bool, Undecided> {
        let (turn, before) = (self.turn, self.candidates.len());
        let position = self.positions.last().into_iter().flatten().map(|&entry| IBig::from(entry)).collect_vec();
        for (rule, definition) in turn.moves() {
            let Some(example) = Example::by_rule(turn, Aim::Winning, rule, &position, poller)? else { continue };
            let ways =
                [example.generalised(turn, Aim::Winning, u64::MAX)?, example.generalised(turn, Aim::Winning, 2)?];
            for (amounts, has_remainder) in ways.into_iter().dedup().zip([false, true]) {
                poller.tick(64 * self.positions.len())?;
                let is_winning = Play::new(turn.rules, definition, amounts.values.clone()).wins();
                let mut candidate = Candidate { rule, amounts, has_remainder, is_winning, wins: UBig::ZERO };
                self.positions.iter().enumerate().for_each(|(index, each)| _ = candidate.try_at(turn, index, each));
                self.candidates.push(candidate);
            }
        }
        Ok(self.candidates.len() > before)
    }

    /// Facts that hold at `sample` and imply that `candidate` wins, each with the samples at which it holds.
    pub fn reasons(
        &mut self,
        candidate: usize,
        sample: usize,
        poller: &mut Poller,
    ) -> Result<Vec<(Fact, UBig)>, Undecided> {
        if !self.reasons.contains_key(&(candidate, sample)) {
            poller.tick(16 * self.turn.region.nodes().len())?;
            let facts = self.candidates[candidate].reasons(self.turn, &self.positions[sample]);
            self.reasons.insert((candidate, sample), facts.ok_or(Undecided::TooLarge)?);
        }
        let with_samples = |fact: &Fact| {
            let (tried, samples) = self.truth.entry(fact.clone()).or_default();
            poller.tick(64 + 4 * (self.positions.len() - *tried))?;
            let untried = std::mem::replace(tried, self.positions.len())..self.positions.len();
            untried
                .filter(|&index| fact.0.holds(&self.positions[index]) == fact.1)
                .for_each(|index| samples.set_bit(index));
            Ok((fact.clone(), samples.clone()))
        };
        self.reasons[&(candidate, sample)].iter().map(with_samples).collect()
    }
}

impl Candidate {
    /// `position`, and then the quotients of the amounts.
    fn point(&self, position: &[u64]) -> Vec<IBig> {
        let mut point = position.iter().map(|&entry| IBig::from(entry)).collect_vec();
        for quotient in &self.amounts.quotients {
            point.push(quotient.dividend.value(&point).div_euclid(IBig::from(quotient.divisor)));
        }
        point
    }

    fn wins_at(&self, turn: &Turn, position: &[u64]) -> bool {
        holds(&self.is_winning, turn.region, &self.point(position))
    }

    fn try_at(&mut self, turn: &Turn, sample: usize, position: &[u64]) -> bool {
        let wins = self.wins_at(turn, position);
        if wins {
            self.wins.set_bit(sample);
        }
        wins
    }

    /// A condition cannot name a quotient, so each is replaced by what it is while its remainder stays as it is here.
    fn reasons(&self, turn: &Turn, position: &[u64]) -> Option<Vec<Fact>> {
        let (point, mut facts) = (self.point(position), Conjunction::default());
        facts.imply(&self.is_winning, turn.region, &point);
        for (variable, quotient) in (position.len()..point.len()).zip(&self.amounts.quotients).rev() {
            let multiple = Linear::variable(variable).times(quotient.divisor).plus_times(-1, &quotient.dividend);
            facts.replace(variable, &multiple.clone().plus(-multiple.value(&point)));
        }
        facts.atoms()
    }
}
