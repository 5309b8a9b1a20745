//! The one schedule: which task and which strategy run next, and for how long.

use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::game::Family;
use nimstrata_notation::formula::{Outlined, ShowFormula};
use nimstrata_notation::game::SplitText;

use super::deepen::{self, Request};
use super::strategy::{self, Found, GaveUp, Problem, Strategy};
use super::{Effort, IfWrong, Session, effort, shorten};
use crate::model::{Event, Evidence, Finding, Group, RunError, Rung, Status, Topic, Update};

/// The strategies in the order that they are asked, each with its share of what is left of a timed turn.
const STRATEGIES: &[(&dyn Strategy, f64)] = &[
    (&strategy::AsDescribed, 1.0),
    (&strategy::FewVariables, 1.0),
    (&strategy::OnOrbits, 1.0),
    (&strategy::PeriodicHeaps, 1.0),
    (&strategy::HeapSizes::Briefly, 1.0),
    (&strategy::ClosedDiagram, 1.0),
    (&strategy::HeapSizes::AtLength, 0.5),
    (&strategy::TwinHeaps, 1.0),
    (&strategy::Leap, 0.8),
    (&strategy::Learning, 1.0),
    (&strategy::FitThenRepair, 1.0),
];

/// The shares of the time for proving and then for describing, while both are wanted. Descriptions are a result in any
/// case, so proving takes less than half; describing leaves the prover time for what it finds.
const SHARES: (f64, f64) = (0.4, 0.5);
/// The same in a family too large to list. Its one learned description is worth little beside a proof, and cannot resume.
const SHARES_IF_LARGE: (f64, f64) = (0.85, 1.0);
/// The share for what follows from a theorem, which is only a by-product.
const DERIVING_SHARE: f64 = 0.1;
/// The share for shortening a theorem, which is only polish.
const SHORTENING_SHARE: f64 = 0.5;
/// With this much time, every share is more than the default effort takes.
const AMPLE_TIME: Duration = Duration::from_secs(120);
/// Conjectures that took this long are shown before the proof is sought: so many of them, if they fit on a few lines.
const WORTH_SHOWING: Duration = Duration::from_secs(2);
const MOST_SHOWN: usize = 40;
const LONGEST_SHOWN: u64 = 16;

/// A kind of work on a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Task {
    /// Fit descriptions to data.
    Describe,
    /// Ask the strategies for a theorem.
    Prove,
    /// Find what follows from the theorem: the reductions of a heap game, or the winning moves of another.
    Derive,
}

/// A task, and its share of the time that is left then. With no share it gets the default effort and is not hurried, so
/// that a time limit only adds to what a run without one does.
type Turn = (Task, Option<f64>);

/// What a command wants done.
#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    pub tasks: &'a [Task],
    /// The data to use, the scopes to describe, and the budget.
    pub request: Request<'a>,
    pub if_wrong: IfWrong,
}

impl Assignment<'_> {
    /// Whether the family needs descriptions even if a theorem is found. Otherwise the theorem is its description.
    fn needs_descriptions(&self) -> bool {
        let Request { game, family, split, .. } = self.request;
        !self.tasks.contains(&Task::Prove) || !game.is_closed(family) && !deepen::is_large(game, split)
    }
}

impl Session<'_> {
    /// Gives the tasks their turns. A limit may end any turn, and the later ones then end at once.
    pub fn work(&self, assignment: Assignment) -> Result<(), RunError> {
        self.take_turns(assignment, self.turns(assignment))
    }

    /// The same, and then proves the descriptions from the theorem. Its reductions are found beside that.
    pub fn work_and_conclude(&self, assignment: Assignment) -> Result<(), RunError> {
        let can_wait = || assignment.request.game.is_heap_game() && self.state().covering_theorem().is_some();
        self.take_turns(
            assignment,
            self.turns(assignment).into_iter().filter(|turn| turn.0 != Task::Derive || !can_wait()),
        )?;
        let derive = || self.take_turns(assignment, can_wait().then_some((Task::Derive, Some(1.0))));
        let (drawn, derived) = rayon::join(|| self.draw_corollaries(assignment.if_wrong), derive);
        self.tolerate(drawn).and(derived)
    }

    fn take_turns(&self, assignment: Assignment, turns: impl IntoIterator<Item = Turn>) -> Result<(), RunError> {
        let (budget, began) = (assignment.request.budget, &mut Some(Instant::now()));
        for (task, share) in turns {
            let effort = share.map_or(Effort::default(), |_| Effort::of(budget));
            let is_wanted = |task| self.wants(task, assignment, effort);
            let has_rival = [Task::Describe, Task::Prove].into_iter().any(|other| other != task && is_wanted(other));
            let budget = &share_of(budget, share.filter(|_| has_rival).unwrap_or(1.0));
            let turn = Assignment { request: Request { effort, budget, ..assignment.request }, ..assignment };
            // Once a limit is reached, a turn is only worth starting to record that as the reason.
            let is_over =
                budget.check().is_err() && (task != Task::Prove || self.state().frame.proof.stopped.is_some());
            self.tolerate(match task {
                _ if !is_wanted(task) => Ok(()),
                _ if is_over => budget.check().map_err(RunError::from),
                Task::Describe => self.describe_family(turn),
                Task::Prove => self.show_conjectures(began).and_then(|()| self.seek_theorem(turn)),
                Task::Derive if turn.request.game.is_heap_game() => {
                    self.list_reductions(&effort.allowance(budget, effort::REDUCTIONS_WORK))
                }
                Task::Derive => self.derive_winning_moves(),
            })?;
            if !has_rival && task != Task::Derive && assignment.tasks.contains(&task) {
                self.spend_turn(task, effort);
            }
        }
        Ok(())
    }

    fn turns(&self, assignment: Assignment) -> Vec<Turn> {
        let Request { game, split, budget, .. } = assignment.request;
        let (proving, describing) = if deepen::is_large(game, split) { SHARES_IF_LARGE } else { SHARES };
        let derive = (Task::Derive, Some(DERIVING_SHARE));
        let mut turns = vec![derive];
        turns.extend(assignment.needs_descriptions().then_some((Task::Describe, None)));
        let Some(time) = budget.time_left() else {
            return [turns, vec![(Task::Prove, None), derive, (Task::Describe, None)]].concat();
        };
        // A timed climb starts with the rungs of an untimed one, and need not give up at the last before it tries again.
        let can_wait = time >= AMPLE_TIME || !self.wants(Task::Describe, assignment, Effort::of(budget));
        turns.extend((!game.is_heap_game() || !can_wait).then_some((Task::Prove, None)));
        turns.extend([(Task::Prove, Some(proving)), derive, (Task::Describe, Some(describing))]);
        turns.extend([(Task::Prove, Some(1.0)), derive, (Task::Describe, Some(1.0))]);
        // Other games are proved from their descriptions, which the last turn may have mended.
        turns.extend([(Task::Prove, Some(1.0)), derive].into_iter().filter(|_| !game.is_heap_game()));
        turns
    }

    pub(super) fn wants(&self, task: Task, assignment: Assignment, effort: Effort) -> bool {
        let state = self.state();
        let is_unproved = state.covering_theorem().is_none();
        // The default effort fails alike every time, unless it is the user's descriptions that are to be proved.
        let is_futile = state.frame.proof.exhausted && !effort.is_timed && assignment.if_wrong == IfWrong::Replace;
        let is_wanted = || match task {
            Task::Prove => is_unproved && !is_futile,
            Task::Describe if !matches!(state.topic, Topic::Family { .. }) => false,
            Task::Describe if effort.is_timed => is_unproved && !state.discovery().least_status().is_settled(),
            Task::Describe => is_unproved || assignment.needs_descriptions(),
            Task::Derive => {
                state.theorem().is_some() && state.frame.proof.reductions.is_empty() && state.strategy.is_none()
            }
        };
        assignment.tasks.contains(&task) && !self.is_spent(task, effort) && is_wanted()
    }

    /// Shows what has been conjectured since work `began`, once, if it has been slow: the proof will be slower still.
    fn show_conjectures(&self, began: &mut Option<Instant>) -> Result<(), RunError> {
        let run = self.state().discovery();
        let groups = run.groups().into_iter().filter(|group| group.status == Status::Conjectured).collect_vec();
        if groups.is_empty() || began.take_if(|began| began.elapsed() > WORTH_SHOWING).is_none() {
            return Ok(());
        }
        let ((game, family), tally) = (run.rules()?, run.tally());
        let (variables, note) = (game.variables(family), |text| (self.events)(Event::Note(text)));
        for Group { formula, findings, .. } in groups.iter().take(MOST_SHOWN) {
            let Some(formula) = formula.filter(|formula| formula.atom_count() <= LONGEST_SHOWN) else { continue };
            let more = if findings.len() > 1 { format!(" and {} more", findings.len() - 1) } else { String::new() };
            let (first, text) = (run.split.show_bits(&findings[0].scope), formula.show_inline(&variables));
            note(format!("conjectured for {first}{more}: P when {text}"));
        }
        let (done, all) = (tally.of(Status::Conjectured), tally.total());
        note(format!("conjectured {done} of {all} subfamilies, and saved them; now for the proof"));
        Ok(())
    }

    /// Asks the strategies in order, from the first again after each theorem, until one covers the run or none is left.
    fn seek_theorem(&self, assignment: Assignment) -> Result<(), RunError> {
        let Request { game, family, effort, budget, .. } = assignment.request;
        let all_heaps = matches!(self.state().topic, Topic::AllHeaps { .. });
        let goal = if all_heaps { Family::new(1..=effort::HIGHEST_HEAP) } else { game.closure(family) };
        let mut hopeful = STRATEGIES.iter().map(Some).collect_vec();
        'rungs: loop {
            let (state, started, mut reasons) = (self.state(), Instant::now(), Vec::new());
            let problem = Problem::new(self, &state, &goal, assignment);
            problem.count_heaps();
            if state.covering_theorem().is_some() {
                return Ok(());
            }
            for place in &mut hopeful {
                let Some(&(strategy, share)) = *place else { continue };
                let own_budget = &share_of(budget, if effort.is_timed { share } else { 1.0 });
                match strategy.attempt(&Problem { budget: own_budget, ..problem }) {
                    Ok(None) => continue,
                    Ok(Some(found)) => {
                        self.record_rung(found, started.elapsed())?;
                        self.shorten_theorem(&problem, started)?;
                        continue 'rungs;
                    }
                    Err(GaveUp::Failed(error)) => return Err(error),
                    Err(reason @ GaveUp::Conclusively(_)) => {
                        // Only far larger tables could help now, and a short limit has no room for them.
                        let is_short = budget.time_left().is_some_and(|left| left < AMPLE_TIME);
                        for task in [Task::Describe].into_iter().chain(is_short.then_some(Task::Prove)) {
                            self.spend_turn(task, Effort::default());
                            self.spend_turn(task, Effort::of(budget));
                        }
                        return self.record_failure(&problem, &[reason]);
                    }
                    Err(reason) => reasons.push(reason),
                }
                *place = None;
                if reasons.iter().any(|reason| reason.limit(budget).is_some()) {
                    break;
                }
            }
            return self.record_failure(&problem, &reasons);
        }
    }

    /// Puts a shorter theorem in the place of one that covers the run. It is no failure of the run if there is none.
    fn shorten_theorem(&self, problem: &Problem, started: Instant) -> Result<(), RunError> {
        let is_free = problem.max_size.is_none() && problem.assignment.if_wrong == IfWrong::Replace;
        let problem = &Problem { budget: &share_of(problem.budget, SHORTENING_SHARE), ..*problem };
        match self.state().covering_theorem().filter(|_| is_free).map(|theorem| shorten::shorter(problem, theorem)) {
            Some(Ok(Some(found))) => self.record_rung(found, started.elapsed()),
            Some(Err(GaveUp::Failed(error))) => Err(error),
            _ => Ok(()),
        }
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
        (self.events)(Event::Note(format!("proved {reach} in {atoms} atom{}", if atoms == 1 { "" } else { "s" })));
        self.record_progress(|progress| {
            progress.rungs.retain(|lower| rung.periodic || lower.heap < rung.heap);
            progress.rungs.push(rung);
            (progress.stopped, progress.exhausted) = (None, false);
        })
    }

    /// Records why no strategy got further, and passes on the limit that ended the turn, if one did.
    fn record_failure(&self, problem: &Problem, reasons: &[GaveUp]) -> Result<(), RunError> {
        let limit = reasons.iter().find_map(|reason| reason.limit(problem.budget));
        let place = problem.next_heaps().map(|next| format!("at heap {}, ", next.largest())).unwrap_or_default();
        let reason = reasons.iter().map(GaveUp::to_string).unique().join("; ");
        let advice = advice(problem, reasons, limit).map(|advice| format!("; {advice}")).unwrap_or_default();
        self.record_progress(|progress| {
            progress.stopped = Some(format!("{place}{reason}{advice}"));
            progress.exhausted = limit.is_none() && problem.max_size.is_none();
            progress.is_conclusive = matches!(reasons, [GaveUp::Conclusively(_)]);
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

/// What to try after a search that ended for these reasons, as a clause.
fn advice(problem: &Problem, reasons: &[GaveUp], limit: Option<Stop>) -> Option<&'static str> {
    Some(match limit {
        Some(Stop::Memory) => "a higher --memory-limit may get further",
        Some(Stop::Time) => "the same command goes on from here, best with a longer --time-limit",
        Some(_) => "the same command goes on from here",
        None if matches!(reasons.last(), None | Some(GaveUp::Conclusively(_))) => return None,
        None if problem.max_size.is_some() => "a larger --max-size, or none, may get further",
        None if problem.assignment.if_wrong == IfWrong::Demote && !problem.game.is_heap_game() => {
            "`discover` may mend it"
        }
        None if !problem.effort.is_timed => "a --time-limit allows more work",
        None if problem.game.is_heap_game() => "more time would not help, but a family of smaller heaps may be proved",
        None => "`rerun --failed` goes deeper, and takes a --hint or a --claim of yours",
    })
}

/// `budget`, with only `share` of the time that it has left.
pub fn share_of(budget: &Budget, share: f64) -> Budget {
    budget.time_left().map_or_else(|| budget.clone(), |left| budget.with_time(left.mul_f64(share)))
}
