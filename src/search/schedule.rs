//! The one schedule: which task and which strategy run next, and for how long.

use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_notation::formula::Outlined;

use super::strategy::{self, Found, GaveUp, Problem, Strategy};
use super::{Effort, Fitting, IfWrong, Session, deepen};
use crate::model::{Event, Evidence, Finding, RunError, Rung, Status, Topic, Update};

/// The strategies in the order that they are asked, each with its share of what is left of a timed turn.
const STRATEGIES: &[(&dyn Strategy, f64)] = &[
    (&strategy::AsDescribed, 1.0),
    (&strategy::PeriodicHeaps, 1.0),
    (&strategy::ClosedDiagram, 1.0),
    (&strategy::TwinHeaps, 1.0),
    (&strategy::Learning, 1.0),
    (&strategy::FitThenRepair, 1.0),
];

/// The share of the time for proving, while descriptions are still wanted. They are cheap, and a result in any case.
const PROVING_SHARE: f64 = 0.4;
/// The same in a family too large to list, whose one learned description is little use without a proof.
const PROVING_SHARE_IF_LARGE: f64 = 0.85;
/// The share for describing, which leaves the prover time for what is found.
const DESCRIBING_SHARE: f64 = 0.5;
/// The share for reductions, which are only a by-product.
const REDUCING_SHARE: f64 = 0.1;
/// With this much time, every share is more than the default effort takes.
const AMPLE_TIME: Duration = Duration::from_secs(120);

/// A kind of work on a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Fit descriptions to data.
    Describe,
    /// Ask the strategies for a theorem.
    Prove,
    /// List the reductions that follow from the theorem.
    Reduce,
}

/// What a command wants done.
#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    pub tasks: &'a [Task],
    pub fitting: Fitting<'a>,
    pub if_wrong: IfWrong,
}

impl Session<'_> {
    /// Gives the tasks their turns. A limit may end any turn, and the later ones then end at once.
    pub fn work(&self, assignment: Assignment, budget: &Budget) -> Result<(), RunError> {
        let mut tasks = assignment.tasks.to_vec();
        for (task, share) in self.turns(assignment, budget)? {
            let effort = Effort { is_timed: share.is_some() && budget.time_left().is_some(), reruns: 0 };
            let is_wanted = |task| tasks.contains(&task) && self.wants(task, assignment, effort);
            if !is_wanted(task) {
                continue;
            }
            let has_rival = [Task::Describe, Task::Prove].into_iter().any(|other| other != task && is_wanted(other));
            let budget = &share_of(budget, share.filter(|_| has_rival).unwrap_or(1.0));
            let (fitting, mut is_conclusive) = (Fitting { effort, ..assignment.fitting }, false);
            self.tolerate(budget.check().map_err(RunError::from).and_then(|()| match task {
                Task::Describe => self.describe_family(fitting, budget),
                Task::Prove => self.seek_theorem(Assignment { fitting, ..assignment }, budget, &mut is_conclusive),
                Task::Reduce => self.list_reductions(effort, budget),
            }))?;
            // A task that has had all the time there is would only repeat itself.
            let is_spent = effort.is_timed && !has_rival && task != Task::Reduce;
            tasks.retain(|&each| !(each == task && is_spent || each == Task::Describe && is_conclusive));
        }
        Ok(())
    }

    /// Each turn's task, and its share of the time that is left then. With no share it gets the default effort and
    /// is not hurried, so that a time limit only adds to what a run without one does.
    fn turns(&self, assignment: Assignment, budget: &Budget) -> Result<Vec<(Task, Option<f64>)>, RunError> {
        let state = self.state();
        let (game, _) = state.frame.rules()?;
        let (proving, describing) = match deepen::is_large(game, &state.frame.split) {
            true => (PROVING_SHARE_IF_LARGE, 1.0),
            false => (PROVING_SHARE, DESCRIBING_SHARE),
        };
        let reduce = (Task::Reduce, Some(REDUCING_SHARE));
        let mut turns = vec![reduce];
        turns.extend(self.needs_own_descriptions(assignment).then_some((Task::Describe, None)));
        let Some(time) = budget.time_left() else {
            return Ok([turns, vec![(Task::Prove, None), reduce, (Task::Describe, None)]].concat());
        };
        // A timed climb starts with the rungs of an untimed one, and need not give up at the last before it tries again.
        let can_wait = time >= AMPLE_TIME || !self.wants(Task::Describe, assignment, Effort::of(budget));
        turns.extend((!game.is_heap_game() || !can_wait).then_some((Task::Prove, None)));
        turns.extend([(Task::Prove, Some(proving)), reduce, (Task::Describe, Some(describing))]);
        Ok([turns, vec![(Task::Prove, Some(1.0)), reduce, (Task::Describe, Some(1.0))]].concat())
    }

    /// Whether the family needs descriptions even if a theorem is found. Otherwise the theorem is its description.
    fn needs_own_descriptions(&self, assignment: Assignment) -> bool {
        let Topic::Family { game, family, split } = &self.state().topic else { return false };
        !assignment.tasks.contains(&Task::Prove) || !game.is_closed(family) && !deepen::is_large(game, split)
    }

    fn wants(&self, task: Task, assignment: Assignment, effort: Effort) -> bool {
        let state = self.state();
        let is_unproved = state.covering_theorem().is_none();
        let is_wanted = || match task {
            // The default effort fails alike every time, unless it is the user's descriptions that are to be proved.
            Task::Prove => {
                is_unproved
                    && (effort.is_timed || !state.frame.proof.exhausted || assignment.if_wrong == IfWrong::Demote)
            }
            Task::Describe if !matches!(state.topic, Topic::Family { .. }) => false,
            Task::Describe if effort.is_timed => is_unproved && !state.discovery().least_status().is_settled(),
            Task::Describe => is_unproved || self.needs_own_descriptions(assignment),
            Task::Reduce => state.theorem().is_some() && state.frame.proof.reductions.is_empty(),
        };
        assignment.tasks.contains(&task) && is_wanted()
    }

    /// Asks the strategies in order, from the first again after each theorem, until one covers the run or none is left.
    fn seek_theorem(&self, assignment: Assignment, budget: &Budget, is_conclusive: &mut bool) -> Result<(), RunError> {
        let mut hopeful = STRATEGIES.iter().map(Some).collect_vec();
        'rungs: while self.state().covering_theorem().is_none() {
            let (state, started) = (self.state(), Instant::now());
            let goal = strategy::goal_of(&state)?;
            let problem = Problem::new(self, &state, &goal, assignment, budget)?;
            let (mut reasons, mut limit) = (Vec::new(), None);
            for place in &mut hopeful {
                let Some(&(strategy, share)) = place.filter(|_| limit.is_none() && !*is_conclusive) else { continue };
                let budget = &share_of(problem.budget, if problem.effort.is_timed { share } else { 1.0 });
                match strategy.attempt(&Problem { budget, ..problem }) {
                    Ok(None) => {}
                    Ok(Some(found)) => {
                        self.record_rung(found, started.elapsed())?;
                        continue 'rungs;
                    }
                    Err(GaveUp::Failed(error)) => return Err(error),
                    Err(reason) => {
                        let lacks_memory = matches!(reason, GaveUp::Stopped(Stop::Memory)).then_some(Stop::Memory);
                        (*place, limit) = (None, problem.budget.check().err().or(lacks_memory));
                        *is_conclusive = matches!(reason, GaveUp::Conclusively(_));
                        reasons.push(reason.to_string());
                    }
                }
            }
            return self.record_failure(&problem, reasons.iter().unique().join("; "), limit);
        }
        Ok(())
    }

    fn record_rung(&self, Found { proof, rounds }: Found, time: Duration) -> Result<(), RunError> {
        let (theorem, atoms) = (&proof.theorem, proof.theorem.formula().atom_count());
        let rung =
            Rung { heap: theorem.family().largest(), periodic: theorem.periodic().is_some(), atoms, rounds, time };
        let reach = match rung.periodic {
            true => "all heaps".to_owned(),
            false if theorem.game().is_heap_game() => theorem.family().heaps_in_words(),
            false => "the region".to_owned(),
        };
        self.record([Update::Theorem(Arc::new(proof))])?;
        (self.events)(Event::Note(format!("proved {reach} in {atoms} atoms")));
        self.record_progress(|progress| {
            progress.rungs.retain(|lower| rung.periodic || lower.heap < rung.heap);
            progress.rungs.push(rung);
            (progress.stopped, progress.exhausted) = (None, false);
        })
    }

    /// Records why no strategy got further, and passes on the `limit` that ended the turn, if one did.
    fn record_failure(&self, problem: &Problem, reason: String, limit: Option<Stop>) -> Result<(), RunError> {
        let place = problem.next_heaps().map(|next| format!("at heap {}, ", next.largest())).unwrap_or_default();
        self.record_progress(|progress| {
            progress.stopped = Some(place + &reason);
            progress.exhausted = limit.is_none() && problem.max_size.is_none();
        })?;
        if problem.all_heaps && limit.is_none() {
            let solved = problem.proved.map(|theorem| theorem.family().heaps_in_words());
            let solved =
                solved.map(|heaps| format!(" The description is proved for {heaps} only.")).unwrap_or_default();
            let evidence = Evidence { stopped: format!("No period was proved.{solved}"), ..Evidence::default() };
            let (scope, formula) = (self.state().frame.split.whole(), problem.proved.map(|it| it.formula().clone()));
            self.record([Update::Finding(Finding { scope, status: Status::Failed, formula, evidence })])?;
        }
        limit.map_or(Ok(()), |stop| Err(stop.into()))
    }
}

/// `budget`, with only `share` of the time that it has left.
pub fn share_of(budget: &Budget, share: f64) -> Budget {
    budget.time_left().map_or_else(|| budget.clone(), |left| budget.with_time(left.mul_f64(share)))
}
