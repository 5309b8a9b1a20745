//! Looks for a theorem that covers a run's family, and saves every step towards it.

use std::cell::RefCell;

use nimstrata_check::Rejection;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::game::Kind;
use nimstrata_notation::game::PositionText;
use nimstrata_prove::{Prover, Undecided, Verdict};
use nimstrata_table::TableError;

use super::climb::{Climb, climb, conjecture};
use super::corollaries::{IfWrong, for_one_proof};
use super::deepen::{self, Unproved};
use super::session::Session;
use crate::model::{Discovery, Event, Evidence, Finding, Proof, ProofProgress, RunError, Rung, Status};
use crate::store::folder::{Entry, ProofRecord, Record, State, Topic};

impl Session<'_> {
    /// Takes over another run's theorem, if it reaches further than this run's own.
    pub fn adopt(&self, other: &State) -> Result<(), RunError> {
        let (state, Some(offered)) = (self.state()?, &other.proof) else { return Ok(()) };
        let (_, family) = state.frame.rules()?;
        let reach = |Proof { theorem, .. }: &Proof| {
            (theorem.periodic().is_some(), theorem.covers(family), theorem.family().members().len())
        };
        if state.covering_theorem().is_some() || state.proof.as_deref().map(reach) >= Some(reach(offered)) {
            return Ok(());
        }
        self.note(format!("starting from the theorem on {}", offered.theorem.family()));
        self.folder.save_proof(offered)?;
        self.folder.append(&[progress_entry(ProofProgress { stopped: None, ..other.frame.proof.clone() }, false)])
    }

    /// Looks for the reductions of a theorem that has none on record, as when a limit ended the climb that proved it.
    pub fn list_reductions(&self, budget: &Budget) -> Result<(), RunError> {
        let state = self.state()?;
        let is_bare = |proof: &&Proof| proof.theorem.game().is_heap_game() && state.frame.proof.reductions.is_empty();
        let Some(proof) = state.proof.as_deref().filter(is_bare) else { return Ok(()) };
        (self.events)(Event::Phase("looking for reductions".to_owned()));
        // A climb that starts at its goal proves no rung, and only draws the reductions.
        let (game, closure, start) = (proof.theorem.game(), Some(proof.theorem.family()), Some(proof.clone()));
        let (tables, events, on_rung) = (&self.tables, self.events, &|_: &_, _: &_| Ok(()));
        let summit = climb(&Climb { game, closure, max_size: None, start, tables, budget, events, on_rung })?;
        let ProofProgress { heaps, reductions, .. } = summit.progress;
        if reductions.is_empty() {
            return Ok(());
        }
        let progress = ProofProgress { heaps, reductions, ..state.frame.proof.clone() };
        self.folder.append(&[progress_entry(progress, state.proof_exhausted)])
    }

    /// Seeks a theorem on the closure of the family, unless there is one or the same effort has already failed.
    pub fn seek_theorem(&self, max_size: Option<u64>, if_wrong: IfWrong, budget: &Budget) -> Result<(), RunError> {
        let state = self.state()?;
        if state.covering_theorem().is_some() || (state.proof_exhausted && budget.time_left().is_none()) {
            return Ok(());
        }
        budget.check()?;
        match state.frame.rules()?.0.kind {
            Kind::Heap(_) => self.climb(&state, max_size, budget),
            _ if max_size.is_some() => self.prove_as_they_stand(budget),
            _ => self.repair(&state, if_wrong, budget),
        }
    }

    /// Tries the induction step on the descriptions just as they are. It needs a closed family, and no data.
    pub fn prove_as_they_stand(&self, budget: &Budget) -> Result<(), RunError> {
        let state = self.state()?;
        let (game, family) = state.frame.rules()?;
        let is_listed = matches!(self.folder.topic(), Topic::Family { .. });
        if !is_listed || !game.is_closed(family) || state.covering_theorem().is_some() {
            return Ok(());
        }
        if state.parts.iter().any(|part| part.finding.formula.is_none()) {
            return Ok(());
        }
        let region = state.discovery().whole_region();
        (self.events)(Event::Phase("trying the induction step".to_owned()));
        let stopped = match Prover::new(game, family).attempt(&region, &for_one_proof(budget)) {
            Verdict::Proved(certificate) => match Proof::check(game, certificate, budget) {
                Ok(proof) => self.folder.save_proof(&proof).map(|()| None)?,
                Err(Rejection::Stopped(stop)) => return Err(stop.into()),
                Err(_) => Some("The checker rejected the prover's certificate.".to_owned()),
            },
            Verdict::Refuted(positions) => (positions.first())
                .map(|position| format!("The induction step breaks at {}.", game.show_position(family, position))),
            Verdict::Undecided(Undecided::Stopped(stop)) if stop != Stop::Work => return Err(stop.into()),
            Verdict::Undecided(reason) => Some(format!("The induction step is undecided: {reason}.")),
        };
        self.folder.append(&[progress_entry(ProofProgress { stopped, ..state.frame.proof.clone() }, false)])
    }

    fn climb(&self, state: &State, max_size: Option<u64>, budget: &Budget) -> Result<(), RunError> {
        let (game, family) = state.frame.rules()?;
        let closure = matches!(self.folder.topic(), Topic::Family { .. }).then(|| game.closure(family));
        let progress = RefCell::new(ProofProgress { stopped: None, ..state.frame.proof.clone() });
        let on_rung = |proof: &Proof, rung: &Rung| {
            self.folder.save_proof(proof)?;
            progress.borrow_mut().rungs.retain(|lower| rung.periodic || lower.heap < rung.heap);
            progress.borrow_mut().rungs.push(rung.clone());
            self.folder.append(&[progress_entry(progress.borrow().clone(), false)])
        };
        let (start, tables, events) = (state.proof.as_deref().cloned(), &self.tables, self.events);
        let closure = closure.as_ref();
        let mut summit = climb(&Climb { game, closure, max_size, start, tables, budget, events, on_rung: &on_rung })?;
        // A climb that a limit ends has no time left for reductions, and those of an unchanged theorem still hold.
        if summit.progress.rungs.is_empty() && summit.progress.reductions.len() < state.frame.proof.reductions.len() {
            summit.progress.reductions = state.frame.proof.reductions.clone();
        }

        let stop = summit.stop.filter(|&stop| stop != Stop::Work);
        let exhausted = !summit.complete && stop.is_none() && max_size.is_none();
        let mut entries = Vec::new();
        if closure.is_none() && !summit.complete && stop.is_none() {
            entries.push(self.no_period(summit.top.as_ref()));
        }
        entries.push(progress_entry(ProofProgress { rungs: progress.take().rungs, ..summit.progress }, exhausted));
        self.folder.append(&entries)?;
        stop.map_or(Ok(()), |stop| Err(stop.into()))
    }

    /// Describes a heap game's family that has too many subfamilies to list, in one region.
    pub fn conjecture(&self, budget: &Budget) -> Result<(), RunError> {
        let state = self.state()?;
        let (game, family) = state.frame.rules()?;
        let is_better =
            |finding: &Finding| state.parts.iter().all(|part| part.is_open() && part.finding.status <= finding.status);
        if state.least_status().is_settled() {
            return Ok(());
        }
        let (start, tables, events) = (state.proof.as_deref().cloned(), &self.tables, self.events);
        let climb =
            Climb { game, closure: None, max_size: None, start, tables, budget, events, on_rung: &|_, _| Ok(()) };
        let (finding, stop) = conjecture(&climb, family, state.frame.split.whole());
        if is_better(&finding) {
            self.folder.append(&[Entry::Finding(Record::new(&finding, &state.frame.variables))])?;
        }
        stop.filter(|&stop| stop != Stop::Work).map_or(Ok(()), |stop| Err(stop.into()))
    }

    /// The finding for all heap sizes when only the smaller ones are solved.
    fn no_period(&self, top: Option<&Proof>) -> Entry {
        let theorem = top.map(|proof| &proof.theorem);
        let frame = self.folder.topic().frame(theorem);
        let solved = |heaps| format!(" The description is proved for {heaps} only.");
        let solved = theorem.map(|theorem| solved(theorem.family().heaps_in_words())).unwrap_or_default();
        let stopped = format!("No period was proved.{solved}");
        let formula = theorem.map(|theorem| theorem.formula().clone());
        let evidence = Evidence { stopped, ..Evidence::default() };
        let finding = Finding { scope: frame.split.whole(), status: Status::Failed, formula, evidence };
        Entry::Finding(Record::new(&finding, &frame.variables))
    }

    fn repair(&self, state: &State, if_wrong: IfWrong, budget: &Budget) -> Result<(), RunError> {
        (self.events)(Event::Phase("proving, and repairing where the proof breaks".to_owned()));
        let (game, family) = state.frame.rules()?;
        let (closure, findings) = (game.closure(family), state.discovery().findings);
        let (split, mut guess) = match closure == *family {
            true => (state.frame.split.clone(), findings.clone()),
            false => (deepen::default_split(game, &closure, &self.tables, budget)?, Vec::new()),
        };
        let result = deepen::prove_by_repair(game, &closure, &split, &mut guess, &self.tables, budget);
        if closure == *family && if_wrong == IfWrong::Replace {
            let repaired = guess.iter().filter(|finding| !findings.contains(finding));
            let entries = repaired.map(|finding| Entry::Finding(Record::new(finding, &state.frame.variables)));
            self.folder.append(&entries.collect::<Vec<_>>())?;
        }
        match result {
            Ok(proof) => {
                self.folder.save_proof(&proof)?;
                self.folder.append(&[progress_entry(ProofProgress::default(), false)])
            }
            Err(Unproved::Ended(TableError::Stopped(stop)) | Unproved::Undecided(Undecided::Stopped(stop)))
                if stop != Stop::Work =>
            {
                Err(stop.into())
            }
            Err(unproved) => {
                self.note(format!("no proof: {unproved}"));
                let progress = ProofProgress { stopped: Some(unproved.to_string()), ..ProofProgress::default() };
                self.folder.append(&[progress_entry(progress, budget.check().is_ok())])
            }
        }
    }
}

/// Whether a heap game's subfamilies are few enough to be described one by one.
pub fn is_listable(frame: &Discovery) -> bool {
    let whole = frame.split.whole();
    let scopes = frame.subject.as_ref().map(|(game, _)| deepen::scopes(game, &frame.split));
    frame.split.count(&whole) == 1u8.into() || scopes != Some(vec![whole])
}

fn progress_entry(progress: ProofProgress, exhausted: bool) -> Entry {
    Entry::Proof(ProofRecord { progress, exhausted })
}
