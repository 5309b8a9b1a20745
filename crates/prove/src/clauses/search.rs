//! Conflict-driven clause learning, with the simplex method judging the inequalities. It records why each clause holds.

use dashu_int::IBig;
use itertools::Itertools;
use nimstrata_check::{self as certificate, Step};

use super::gates::{Gates, Literal, Proposition};
use crate::Undecided;
use crate::integer::{self, Refutation};
use crate::simplex::Simplex;
use crate::verdict::Meter;

const MOST_CLAUSES: usize = 1 << 23;
const RESTART_AFTER: usize = 128;

enum Origin {
    Given,
    /// The steps refute the negations of the literals, in the order in which these are listed.
    Arithmetic(Vec<Literal>, Vec<Step>),
    /// Unit propagation over these clauses gives it, with the reasons of their literals that are forced at level 0.
    Learnt(Vec<usize>),
}

struct Clause {
    /// The first two are watched. A clause that forces a literal has it first.
    literals: Vec<Literal>,
    origin: Origin,
}

#[derive(Clone, Default)]
struct Variable {
    level: usize,
    reason: Option<usize>,
    last_value: bool,
    /// The row of the simplex, if the proposition is an inequality.
    row: Option<usize>,
    /// Its place in the queue.
    place: usize,
    seen: bool,
}

pub struct Search {
    pub gates: Gates,
    simplex: Simplex,
    clauses: Vec<Clause>,
    /// For each literal, the clauses that watch it, each with another of its literals.
    watches: Vec<Vec<(u32, Literal)>>,
    is_true: Vec<bool>,
    variables: Vec<Variable>,
    trail: Vec<Literal>,
    /// How much of the trail the clauses and the simplex have been told of.
    propagated: usize,
    /// For each decision, the length of the trail and the mark of the simplex before it.
    levels: Vec<(usize, usize)>,
    /// Propositions of recent conflicts come last, and are decided first. Earlier entries of one are stale.
    queue: Vec<usize>,
    /// Every proposition from this place in the queue on has a value.
    undecided: usize,
    /// The clause that failed with no decision made.
    contradiction: Option<usize>,
}

fn index(literal: Literal) -> usize {
    literal as usize / 2
}

impl Search {
    pub fn new(variables: usize, naturals: usize) -> Self {
        Self {
            gates: Gates::new(variables),
            simplex: Simplex::new(variables, naturals),
            clauses: Vec::new(),
            watches: Vec::new(),
            is_true: Vec::new(),
            variables: Vec::new(),
            trail: Vec::new(),
            propagated: 0,
            levels: Vec::new(),
            queue: Vec::new(),
            undecided: 0,
            contradiction: None,
        }
    }

    /// An integer point that satisfies all clauses so far, and `assumption`.
    pub fn solve(&mut self, assumption: Option<Literal>, meter: &mut Meter) -> Result<Option<Vec<IBig>>, Undecided> {
        self.take_new_gates();
        let mut conflicts = 0;
        while self.contradiction.is_none() {
            let failed = match self.propagate(meter)? {
                Some(failed) => failed,
                None if assumption.is_some_and(|literal| self.is_true[literal as usize ^ 1]) => break,
                None => match assumption.filter(|&literal| !self.is_true[literal as usize]).or_else(|| self.choose()) {
                    Some(decision) => {
                        self.levels.push((self.trail.len(), self.simplex.mark()));
                        self.assign(decision, None);
                        continue;
                    }
                    None => match integer::solve(&mut self.simplex, meter)? {
                        Ok(point) => return Ok(Some(point)),
                        Err(refutation) => self.add_refuted(&refutation),
                    },
                },
            };
            self.learn(failed, meter)?;
            conflicts += 1;
            if conflicts % RESTART_AFTER == 0 {
                self.backtrack(0);
            }
        }
        Ok(None)
    }

    /// Asks that later points differ from the last in some inequality. No proof can be made after this.
    pub fn forbid_last_case(&mut self) {
        let inequalities = self.trail.iter().filter(|&&literal| self.variables[index(literal)].row.is_some());
        self.gates.clauses.push(inequalities.map(|literal| literal ^ 1).collect());
    }

    /// The derived clauses that the contradiction rests on, in order.
    pub fn needed_clauses(&self) -> Vec<certificate::Clause> {
        let mut needed = vec![false; self.clauses.len()];
        let mut waiting = Vec::from_iter(self.contradiction);
        while let Some(number) = waiting.pop() {
            if std::mem::replace(&mut needed[number], true) {
                continue;
            }
            let Clause { literals, origin } = &self.clauses[number];
            let forced = literals.iter().filter(|&&literal| self.is_true[literal as usize ^ 1]);
            waiting.extend(forced.filter_map(|&literal| self.variables[index(literal)].reason));
            if let Origin::Learnt(premises) = origin {
                waiting.extend(premises);
            }
        }
        let derived = self.clauses.iter().zip(needed).filter(|&(_, needed)| needed);
        let saved = derived.filter_map(|(clause, _)| match &clause.origin {
            Origin::Given => None,
            Origin::Arithmetic(facts, steps) => Some(certificate::Clause(facts.clone(), steps.clone())),
            Origin::Learnt(_) => Some(certificate::Clause(
                clause.literals.iter().map(|literal| literal ^ 1).sorted().collect(),
                Vec::new(),
            )),
        });
        saved.collect()
    }

    fn take_new_gates(&mut self) {
        self.backtrack(0);
        self.simplex.widen(self.gates.variables());
        for (number, proposition) in self.gates.propositions.iter().enumerate().skip(self.variables.len()) {
            let row = match proposition {
                Proposition::AtLeast(form, _) => Some(self.simplex.row(form.clone())),
                Proposition::And(_) => None,
            };
            self.variables.push(Variable { row, place: self.queue.len(), ..Variable::default() });
            self.queue.push(number);
        }
        self.undecided = self.queue.len();
        self.is_true.resize(2 * self.variables.len(), false);
        self.watches.resize(2 * self.variables.len(), Vec::new());
        for mut literals in std::mem::take(&mut self.gates.clauses) {
            literals.sort_by_key(|&literal| self.is_true[literal as usize ^ 1]);
            let open =
                literals.iter().take(2).filter(|&&literal| !self.is_true[literal as usize ^ 1]).copied().collect_vec();
            let number = self.add(literals, Origin::Given);
            match open[..] {
                [] => self.contradiction = self.contradiction.or(Some(number)),
                [only] if !self.is_true[only as usize] => self.assign(only, Some(number)),
                _ => {}
            }
        }
    }

    fn add(&mut self, literals: Vec<Literal>, origin: Origin) -> usize {
        if let [first, second, ..] = literals[..] {
            self.watches[first as usize].push((self.clauses.len() as u32, second));
            self.watches[second as usize].push((self.clauses.len() as u32, first));
        }
        self.clauses.push(Clause { literals, origin });
        self.clauses.len() - 1
    }

    /// Adds the clause that a refutation gives, and goes back to the level at which it failed.
    fn add_refuted(&mut self, refutation: &Refutation) -> usize {
        let tags = refutation.core().into_iter().collect_vec();
        let facts = tags.iter().map(|&tag| tag as Literal).collect_vec();
        let level = |literal: &Literal| self.variables[index(*literal)].level;
        let literals = facts.iter().map(|fact| fact ^ 1).sorted_by_key(level).rev().collect_vec();
        self.backtrack(literals.first().map_or(0, level));
        self.add(literals, Origin::Arithmetic(facts, refutation.steps(&tags)))
    }

    fn assign(&mut self, literal: Literal, reason: Option<usize>) {
        self.is_true[literal as usize] = true;
        let variable = &mut self.variables[index(literal)];
        (variable.level, variable.reason, variable.last_value) = (self.levels.len(), reason, literal.is_multiple_of(2));
        self.trail.push(literal);
    }

    fn backtrack(&mut self, level: usize) {
        let Some(&(length, mark)) = self.levels.get(level) else { return };
        for literal in self.trail.drain(length..) {
            self.is_true[literal as usize] = false;
            self.undecided = self.undecided.max(self.variables[index(literal)].place + 1);
        }
        self.simplex.undo(mark);
        self.levels.truncate(level);
        self.propagated = length;
    }

    /// The next decision. An inequality gets the value that it has at the simplex's point, which then need not move.
    fn choose(&mut self) -> Option<Literal> {
        let is_open = |&number: &usize| !self.is_true[2 * number] && !self.is_true[2 * number + 1];
        self.undecided = self.queue[..self.undecided].iter().rposition(is_open).map_or(0, |place| place + 1);
        let number = self.queue[self.undecided.checked_sub(1)?];
        let value = match (&self.gates.propositions[number], self.variables[number].row) {
            (Proposition::AtLeast(_, bound), Some(row)) => self.simplex.reaches(row, bound),
            _ => self.variables[number].last_value,
        };
        Some(2 * number as Literal + Literal::from(!value))
    }

    /// Draws all conclusions from the trail, and returns a clause that fails, if one does.
    fn propagate(&mut self, meter: &mut Meter) -> Result<Option<usize>, Undecided> {
        let fresh = self.propagated;
        while let Some(&literal) = self.trail.get(self.propagated) {
            self.propagated += 1;
            meter.spend(1 + self.watches[literal as usize ^ 1].len() / 8)?;
            if let Some(failed) = self.visit_watchers(literal ^ 1) {
                return Ok(Some(failed));
            }
        }
        let told = self.trail[fresh..].iter().try_for_each(|&literal| {
            match (&self.gates.propositions[index(literal)], self.variables[index(literal)].row) {
                (Proposition::AtLeast(_, bound), Some(row)) => {
                    self.simplex.assume_threshold(row, bound, literal.is_multiple_of(2), literal as usize)
                }
                _ => Ok(()),
            }
        });
        let settled = if told.is_ok() { self.simplex.settle(meter)? } else { told };
        Ok(settled.err().map(|conflict| self.add_refuted(&Refutation::Sum(conflict))))
    }

    fn visit_watchers(&mut self, falsified: Literal) -> Option<usize> {
        let mut watchers = std::mem::take(&mut self.watches[falsified as usize]);
        let mut failed = None;
        watchers.retain_mut(|(number, hint)| {
            if failed.is_some() || self.is_true[*hint as usize] {
                return true;
            }
            let literals = &mut self.clauses[*number as usize].literals;
            *hint = literals[0] ^ literals[1] ^ falsified;
            if self.is_true[*hint as usize] {
                return true;
            }
            (literals[0], literals[1]) = (*hint, falsified);
            if let Some(spare) = literals[2..].iter().position(|&literal| !self.is_true[literal as usize ^ 1]) {
                literals.swap(1, 2 + spare);
                self.watches[literals[1] as usize].push((*number, *hint));
                return false;
            }
            if self.is_true[*hint as usize ^ 1] {
                failed = Some(*number as usize);
            } else {
                self.assign(*hint, Some(*number as usize));
            }
            true
        });
        self.watches[falsified as usize] = watchers;
        failed
    }

    /// Resolves back to the first unique implication point, and jumps to where the new clause forces a literal.
    fn learn(&mut self, failed: usize, meter: &mut Meter) -> Result<(), Undecided> {
        if self.levels.is_empty() {
            self.contradiction = Some(failed);
            return Ok(());
        }
        if self.clauses.len() > MOST_CLAUSES {
            return Err(Undecided::TooManyCases);
        }
        let (mut premises, mut earlier, mut met) = (vec![failed], Vec::new(), Vec::new());
        let (mut open, mut place) = (0, self.trail.len());
        let turning_point = loop {
            for &literal in &self.clauses[premises[premises.len() - 1]].literals {
                let variable = &mut self.variables[index(literal)];
                if variable.level > 0 && !std::mem::replace(&mut variable.seen, true) {
                    met.push(index(literal));
                    if variable.level == self.levels.len() { open += 1 } else { earlier.push(literal) }
                }
            }
            place -=
                1 + self.trail[..place].iter().rev().take_while(|&&each| !self.variables[index(each)].seen).count();
            open -= 1;
            match self.variables[index(self.trail[place])].reason {
                Some(reason) if open > 0 => premises.push(reason),
                _ => break self.trail[place] ^ 1,
            }
        };
        meter.spend(met.len())?;
        earlier.retain(|&literal| {
            let is_known =
                |&other: &Literal| self.variables[index(other)].seen || self.variables[index(other)].level == 0;
            let implied =
                self.variables[index(literal)].reason.filter(|&by| self.clauses[by].literals.iter().all(is_known));
            premises.extend(implied);
            implied.is_none()
        });
        self.move_to_front(met);
        earlier.sort_by_key(|&literal| std::cmp::Reverse(self.variables[index(literal)].level));
        self.backtrack(earlier.first().map_or(0, |&literal| self.variables[index(literal)].level));
        earlier.insert(0, turning_point);
        let learnt = self.add(earlier, Origin::Learnt(premises));
        self.assign(turning_point, Some(learnt));
        Ok(())
    }

    fn move_to_front(&mut self, mut met: Vec<usize>) {
        met.sort_unstable_by_key(|&number| self.variables[number].place);
        for number in met {
            (self.variables[number].place, self.variables[number].seen) = (self.queue.len(), false);
            self.queue.push(number);
        }
        if self.queue.len() > 4 * self.variables.len() {
            self.queue =
                (0..self.variables.len()).sorted_unstable_by_key(|&number| self.variables[number].place).collect();
            self.queue.iter().enumerate().for_each(|(place, &number)| self.variables[number].place = place);
            self.undecided = self.queue.len();
        }
    }
}
