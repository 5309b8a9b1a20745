//! Clauses that are known to hold, and what follows from them by unit propagation.

use nimstrata_core::formula::Linear;

use super::gates::{Gates, Literal};
use super::identities::Identities;
use super::rejection::Poller;
use super::{Clause, Rejection, arithmetic};

#[derive(Clone, Default)]
pub struct Propagator<'a> {
    /// The literals of all clauses, one clause after the other.
    literals: Vec<Literal>,
    /// For each literal, the clauses that have it among their first two.
    watching: Vec<Vec<Watch>>,
    is_true: Vec<bool>,
    /// The true literals, in the order in which they became so.
    trail: Vec<Literal>,
    balances: Option<Identities<'a>>,
    contradictory: bool,
}

#[derive(Clone, Copy)]
struct Watch {
    start: u32,
    end: u32,
    /// Some literal of the clause. While it is true, the clause forces nothing.
    member: Literal,
}

impl<'a> Propagator<'a> {
    /// Takes over the clauses that `gates` has gathered.
    pub fn take(&mut self, gates: &mut Gates, poller: &mut Poller) -> Result<(), Rejection> {
        self.watching.resize(2 * gates.propositions, Vec::new());
        self.is_true.resize(2 * gates.propositions, false);
        gates.clauses.drain(..).try_for_each(|clause| self.add(clause, poller))
    }

    /// From now on, propagation uses `balances` too.
    pub fn weigh_with(&mut self, mut balances: Identities<'a>, poller: &mut Poller) -> Result<(), Rejection> {
        self.trail.iter().try_for_each(|&literal| poller.tick(balances.notice(literal)))?;
        self.balances = Some(balances);
        self.contradictory |= self.leads_to_conflict(&[], poller)?;
        Ok(())
    }

    /// Whether what is known forces `literal`, or its negation.
    pub fn value(&self, literal: Literal) -> Option<bool> {
        let [holds, fails] = [literal, literal ^ 1].map(|each| self.is_true[each as usize]);
        (holds || fails).then_some(holds)
    }

    /// Checks each of `clauses` in turn, and that they end in a contradiction. `facts` reads literals as inequalities.
    pub fn follow(
        mut self,
        clauses: &[Clause],
        facts: impl Fn(&[Literal], &mut Poller) -> Result<Vec<Linear>, Rejection>,
        naturals: usize,
        poller: &mut Poller,
    ) -> Result<(), Rejection> {
        for (number, Clause(literals, refutation)) in clauses.iter().enumerate() {
            self.knows(literals)?;
            if !refutation.is_empty() {
                arithmetic::refute(facts(literals, poller)?, naturals, refutation, poller)?;
            } else if !self.excludes(literals, poller)? {
                return Err(Rejection::DoesNotFollow(number));
            }
            self.add(literals.iter().map(|literal| literal ^ 1).collect(), poller)?;
        }
        if self.contradictory { Ok(()) } else { Err(Rejection::NoContradiction) }
    }

    /// Refuses literals whose propositions do not exist yet.
    pub fn knows(&self, literals: &[Literal]) -> Result<(), Rejection> {
        let known = literals.iter().all(|&literal| (literal as usize) < self.is_true.len());
        if known { Ok(()) } else { Err(Rejection::UnknownLiteral) }
    }

    /// Records that one of the literals of `clause` is true.
    pub fn add(&mut self, mut clause: Vec<Literal>, poller: &mut Poller) -> Result<(), Rejection> {
        poller.tick(clause.len())?;
        clause.retain(|&literal| !self.is_true[literal as usize ^ 1]);
        clause.sort_unstable();
        clause.dedup();
        match clause[..] {
            [] => self.contradictory = true,
            [_] => self.contradictory |= self.leads_to_conflict(&clause, poller)?,
            [first, second, ..] => {
                let end = u32::try_from(self.literals.len() + clause.len()).map_err(|_| Rejection::TooLarge)?;
                let start = self.literals.len() as u32;
                self.watching[first as usize].push(Watch { start, end, member: second });
                self.watching[second as usize].push(Watch { start, end, member: first });
                self.literals.extend(clause);
            }
        }
        Ok(())
    }

    /// Whether propagation shows that `literals` cannot all be true.
    fn excludes(&mut self, literals: &[Literal], poller: &mut Poller) -> Result<bool, Rejection> {
        let (forced, mark) = (self.trail.len(), self.balances.as_ref().map_or(0, Identities::mark));
        let excluded = self.contradictory || self.leads_to_conflict(literals, poller)?;
        self.trail.drain(forced..).for_each(|literal| self.is_true[literal as usize] = false);
        self.balances.iter_mut().for_each(|balances| balances.forget_since(mark));
        Ok(excluded)
    }

    /// Makes `literals` true, and then each literal that is the last hope of a clause or that a balance forces.
    fn leads_to_conflict(&mut self, literals: &[Literal], poller: &mut Poller) -> Result<bool, Rejection> {
        let (mut next, mut forced) = (self.trail.len(), literals.to_vec());
        loop {
            if !forced.drain(..).all(|literal| self.assume(literal)) {
                return Ok(true);
            }
            while let Some(&literal) = self.trail.get(next) {
                next += 1;
                self.balances.iter_mut().try_for_each(|balances| poller.tick(balances.notice(literal)))?;
                if !self.survives_without(literal ^ 1, poller)? {
                    return Ok(true);
                }
            }
            poller.tick(1)?;
            if self.balances.as_mut().and_then(|balances| balances.weigh_next(&mut forced)).is_none() {
                return Ok(false);
            }
        }
    }

    /// Visits the clauses that watch `failed`, which has become false. Says whether each can still hold.
    fn survives_without(&mut self, failed: Literal, poller: &mut Poller) -> Result<bool, Rejection> {
        poller.tick(1 + self.watching[failed as usize].len())?;
        for place in (0..self.watching[failed as usize].len()).rev() {
            let watch = self.watching[failed as usize][place];
            if self.is_true[watch.member as usize] {
                continue;
            }
            let clause = &mut self.literals[watch.start as usize..watch.end as usize];
            if clause[0] == failed {
                clause.swap(0, 1);
            }
            let other = clause[0];
            if self.is_true[other as usize] {
                continue;
            }
            poller.tick(clause.len())?;
            if let Some(open) = (2..clause.len()).find(|&index| !self.is_true[clause[index] as usize ^ 1]) {
                clause.swap(1, open);
                self.watching[failed as usize].swap_remove(place);
                self.watching[clause[1] as usize].push(Watch { member: other, ..watch });
            } else if !self.assume(other) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Makes `literal` true, unless it is false already.
    fn assume(&mut self, literal: Literal) -> bool {
        let possible = !self.is_true[literal as usize ^ 1];
        if possible && !std::mem::replace(&mut self.is_true[literal as usize], true) {
            self.trail.push(literal);
        }
        possible
    }
}
