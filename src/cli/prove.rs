//! `prove`: decide a run, a region file or a claim for every position.

use std::path::Path;

use nimstrata_core::budget::Budget;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::Game;
use nimstrata_notation::game::SplitText;

use super::second_opinion::Step;
use super::target::{self, Target, TargetArgs};
use super::{Exit, Failure, Limits, Progress, ending, print, status};
use crate::claim::{self, Counterexample, Decision, Refutation, Solver, SolverError, Source, Statement};
use crate::model::Status;
use crate::search;
use crate::search::restate::reach_in_words;
use crate::store::Tables;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: TargetArgs,
    /// Also put the induction step to an installed solver: z3 or cvc5. Only the checker can say `proved`
    #[arg(long)]
    solver: Option<Solver>,
    #[command(flatten)]
    limits: Limits,
}

/// What was decided, and the induction step that it rests on.
struct Answer {
    text: String,
    exit: Exit,
    step: Option<Step>,
}

impl Args {
    pub fn run(self) -> Result<Exit, Failure> {
        let (target, budget) = (self.target.target()?, self.limits.start()?);
        // A missing solver is reported before the work, not after it.
        if let Some(Err(missing @ SolverError::Missing(_))) =
            self.solver.map(|solver| solver.ask("(check-sat)\n", &budget))
        {
            return Err(Failure::other(missing));
        }
        let answer = match target {
            Target::Run { root, parity: None } => prove_run(&root, &budget)?,
            Target::Run { .. } => {
                let error =
                    InputError::new("a run is proved as a whole, because moves lead from one parity to another");
                return Err(error.with_help("leave out --parity, or name a region file").into());
            }
            Target::Statement(statement, run) => prove_statement(&statement, run.as_deref(), &budget)?,
        };
        print(&answer.text)?;
        let Some(solver) = self.solver else { return Ok(answer.exit) };
        let (opinion, agrees) = match answer.step {
            Some(step) => step.put_to(solver, &budget)?,
            None => ("not asked, as there is no induction step to put to it".to_owned(), true),
        };
        print(&format!("{solver}: {opinion}"))?;
        Ok(if agrees { answer.exit } else { Exit::Unsettled })
    }
}

fn prove_run(root: &Path, budget: &Budget) -> Result<Answer, Failure> {
    let progress = Progress::new();
    let events = &|event| progress.show(event);
    let (finished, is_changed) = claim::prove_run(root, budget, events)?;
    if is_changed {
        ending::write_report(root, &finished.run, false, budget, events)?;
    }
    let (discovery, theorem) = (&finished.run.discovery, finished.run.theorem.as_deref());
    let (game, family) = discovery.rules()?;
    let covering = theorem.filter(|theorem| theorem.covers(family));
    let mut lines = vec![discovery.title.clone(), status::counts(discovery)];
    for finding in discovery.findings.iter().filter(|finding| finding.status == Status::Failed) {
        let Some(miss) = finding.evidence.misses.first().cloned() else { continue };
        let counterexample = match covering {
            Some(theorem) => Counterexample::from_theorem(theorem, family, miss.position),
            None => Counterexample::from_table(game, family, miss, Source::Sample, &Tables::in_memory(), budget),
        };
        let bits = discovery.split.show_bits(&finding.scope);
        lines.push(format!("  {bits}  refuted: {}", target::explain(game, &counterexample)));
    }
    lines.push(match (discovery.least_status(), &discovery.proof.stopped) {
        (Status::Proved, _) => "proved: the checker accepted certificates that cover every position".to_owned(),
        (Status::Failed, _) if lines.len() > 2 => "refuted".to_owned(),
        (_, Some(reason)) if covering.is_none() => format!("undecided: {reason}"),
        _ => "undecided".to_owned(),
    });
    Ok(Answer { text: lines.join("\n"), exit: finished.ending.into(), step: covering.map(Step::of_theorem) })
}

fn prove_statement(statement: &Statement, run: Option<&Path>, budget: &Budget) -> Result<Answer, Failure> {
    let progress = Progress::new();
    let events = &|event| progress.show(event);
    let known = run.and_then(|root| search::load(root, budget, &|_| {}).ok()?.theorem);
    let decision = claim::decide(statement, known.as_deref(), &Tables::in_memory(), budget, events)?;
    let (game, own_step) = (&statement.game, |holds| Step::of_statement(statement, holds));
    let (verdict, exit, step) = match decision {
        Decision::Proved { from: None } => (
            "proved: the checker accepted a certificate for every position".to_owned(),
            Exit::Success,
            own_step(Some(true)),
        ),
        Decision::Proved { from: Some(theorem) } => {
            let verdict = format!(
                "proved: the checker accepted that it follows from the theorem on {}",
                reach_in_words(&theorem)
            );
            (verdict, Exit::Success, Some(Step::of_corollary(&theorem, &statement.claim.family)))
        }
        Decision::Refuted(refutation) => {
            (format!("refuted: {}", in_words(game, &refutation)), Exit::Unsettled, own_step(Some(false)))
        }
        Decision::Undecided(reason) => (format!("undecided: {reason}"), Exit::Unsettled, own_step(None)),
    };
    Ok(Answer { text: format!("{}\n{verdict}", target::title(statement)), exit, step })
}

fn in_words(game: &Game, refutation: &Refutation) -> String {
    match refutation {
        Refutation::Counterexample(counterexample) => {
            let source = match &counterexample.source {
                Source::Theorem(reach) => format!("the theorem on {reach}"),
                Source::Exhaustive | Source::Sample => "a table".to_owned(),
            };
            format!("{} (by {source})", target::explain(game, counterexample))
        }
        Refutation::BrokenStep { position, claimed, is_terminal, option } => {
            let conflict = match option {
                _ if *is_terminal => format!(", but it has no move, and play is {}", game.convention()),
                Some(option) => format!(", and so is {option}, which is one move away"),
                None if claimed.is_p() => ", and so is one of its options".to_owned(),
                None => ", but none of its options is claimed to be P".to_owned(),
            };
            format!("the induction step breaks: {position} is claimed to be {claimed}{conflict}")
        }
    }
}
