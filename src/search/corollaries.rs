//! Proves a run's descriptions from a theorem that covers its family.

use itertools::Itertools;
use nimstrata_check::Theorem;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::Formula;
use nimstrata_core::game::{Pattern, p_if};
use nimstrata_notation::game::Within;
use nimstrata_prove::{Undecided, Verdict, agreement};
use rayon::prelude::*;

use super::restate::region_on;
use super::session::{Session, entry_about};
use crate::model::{Event, Evidence, Finding, Miss, RunError, Status};
use crate::store::folder::{Entry, Part, Record, State, claim_about};

/// The work that one proof about one description may take when there is no time limit.
const WORK_FOR_A_CLAIM: u64 = 300_000_000;

/// What becomes of one of the run's own descriptions that the theorem does not bear out. An edit is never replaced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfWrong {
    /// The theorem's formula takes its place.
    Replace,
    /// It stays, as failed.
    Demote,
}

/// `budget` with the default allowance for one proof, unless it has a deadline.
pub fn for_one_proof(budget: &Budget) -> Budget {
    budget.with_work_unless_timed(WORK_FOR_A_CLAIM)
}

impl Session<'_> {
    /// Decides every unproved description against the run's theorem, if that covers the family.
    pub fn draw_corollaries(&self, if_wrong: IfWrong) -> Result<(), RunError> {
        let mut state = self.state()?;
        let Some(theorem) = state.covering_theorem().cloned() else { return Ok(()) };
        let (game, family) = state.frame.rules()?;
        let region = region_on(&theorem, family);
        let is_open = |part: &&Part| part.finding.status != Status::Proved;
        let is_closed = game.is_heap_game() && game.is_closed(family);
        let own = state.parts.iter().filter(|part| part.edited_in.is_none()).collect_vec();
        // On a closed family the theorem is one description for all, and reads better than its many corollaries.
        if if_wrong == IfWrong::Replace && is_closed && !own.is_empty() && own.iter().all(is_open) {
            let whole = from_theorem(state.frame.split.whole(), region.clone());
            self.folder.append(&[Entry::Finding(Record::new(&whole, &state.frame.variables))])?;
            state = self.state()?;
        }
        let open = state.parts.iter().filter(is_open).collect_vec();
        if !open.is_empty() {
            (self.events)(Event::Phase("proving the descriptions from the theorem".to_owned()));
        }
        let judge = Judge { folder: &self.folder, state: &state, theorem: &theorem, region, budget: self.budget };
        let decide = |part: &&Part| {
            let entries = judge.decide(part, if_wrong)?;
            Ok(entries.iter().map(|finding| entry_about(part, finding, &state.frame)).collect_vec())
        };
        let (entries, errors): (Vec<_>, Vec<RunError>) =
            open.par_iter().map(decide).collect::<Vec<_>>().into_iter().partition_result();
        self.folder.append(&entries.concat())?;
        errors.into_iter().next().map_or(Ok(()), Err)
    }

    /// What the run's theorem, if it has one, makes of a finding that is not on record. Nothing is saved.
    pub fn weigh_against_theorem(&self, state: &State, finding: Finding) -> Result<Finding, RunError> {
        let (Some(theorem), Some(formula)) = (state.covering_theorem(), &finding.formula) else { return Ok(finding) };
        let claim = claim_about(&state.frame, &finding.scope, formula).expect("a run with a theorem has a game");
        Ok(match agreement(theorem, &claim, &for_one_proof(self.budget)) {
            Verdict::Proved(_) => Finding { status: Status::Proved, ..finding },
            Verdict::Refuted(positions) => refuted(&finding, positions, &region_on(theorem, &claim.family)),
            Verdict::Undecided(_) => finding,
        })
    }
}

struct Judge<'a> {
    folder: &'a crate::store::folder::Folder,
    state: &'a State,
    theorem: &'a Theorem,
    /// The theorem's region on the run's family.
    region: Formula,
    budget: &'a Budget,
}

impl Judge<'_> {
    /// Saves a proof for the part if there is one. Gives the finding that must be recorded for it, if any.
    fn decide(&self, part: &Part, if_wrong: IfWrong) -> Result<Option<Finding>, RunError> {
        // A certificate is filed under the scope of the record, so what is left of a wider one is recorded anew.
        let narrowed = (part.origin != part.finding.scope).then(|| part.finding.clone());
        let part = &part.cut_to(&part.finding.scope);
        let misses = match part.finding.formula.as_ref().map(|formula| self.prove(part, formula)).transpose()? {
            Some(Verdict::Proved(())) if part.is_unchecked_edit() => {
                return Ok(Some(Finding { status: Status::Proved, ..part.finding.clone() }));
            }
            Some(Verdict::Proved(())) => return Ok(narrowed),
            Some(Verdict::Refuted(positions)) => positions,
            Some(Verdict::Undecided(_)) | None => Vec::new(),
        };
        if if_wrong == IfWrong::Replace && part.edited_in.is_none() {
            let formula = self.region.within(&self.state.frame.split, &part.origin);
            if matches!(self.prove(part, &formula)?, Verdict::Proved(())) {
                return Ok(Some(from_theorem(part.origin.clone(), formula)));
            }
        }
        Ok((!misses.is_empty()).then(|| refuted(&part.finding, misses, &self.region)))
    }

    fn prove(&self, part: &Part, formula: &Formula) -> Result<Verdict<()>, RunError> {
        let frame = &self.state.frame;
        let claim = claim_about(frame, &part.origin, formula).expect("a run with a theorem has a game");
        Ok(match agreement(self.theorem, &claim, &for_one_proof(self.budget)) {
            Verdict::Proved(corollary) => {
                match self.folder.save_corollary((self.theorem, frame), (part, formula), &corollary, self.budget)? {
                    true => Verdict::Proved(()),
                    false => Verdict::Refuted(Vec::new()),
                }
            }
            Verdict::Refuted(positions) => Verdict::Refuted(positions),
            Verdict::Undecided(Undecided::Stopped(stop)) if stop != Stop::Work => return Err(stop.into()),
            Verdict::Undecided(reason) => Verdict::Undecided(reason),
        })
    }
}

fn from_theorem(scope: Pattern, formula: Formula) -> Finding {
    Finding { scope, status: Status::Proved, formula: Some(formula), evidence: Evidence::default() }
}

/// `finding` as failed at `positions`, whose true outcomes `region` gives.
fn refuted(finding: &Finding, positions: Vec<Vec<u64>>, region: &Formula) -> Finding {
    let miss = |position: Vec<u64>| Miss { outcome: p_if(region.holds(&position)), position };
    finding.refuted_by(positions.into_iter().map(miss).collect(), "The run's theorem refutes it.")
}
