//! `check`: compare a run, a region file or a claim with data, and give the smallest counterexample.

use std::path::Path;

use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::game::Game;
use nimstrata_notation::game::SplitText;
use nimstrata_table::Bound;

use super::target::{self, Target, TargetArgs};
use super::{Exit, Failure, Limits, Progress, ending, print};
use crate::claim::{self, Comparison, Source};
use crate::store::Tables;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: TargetArgs,
    /// Use exactly the positions with at most N beans [default: a modest amount of data]
    #[arg(long, value_name = "N", value_parser = super::limits::size_parser())]
    max_size: Option<u64>,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self) -> Result<Exit, Failure> {
        let (target, budget) = (self.target.target()?, self.limits.start()?);
        let (text, holds) = match target {
            Target::Run { root, parity } => check_run(&root, parity.as_deref(), self.max_size, &budget)?,
            Target::Statement(statement, _) => {
                let progress = Progress::new();
                let events = &|event| progress.show(event);
                let tables = Tables::in_memory().reporting_to(events);
                let comparison =
                    claim::compare(std::slice::from_ref(&statement), self.max_size, &tables, &budget)?.remove(0);
                let (verdict, holds) = verdict(&statement.game, &comparison);
                (format!("{}\n{verdict}", target::title(&statement)), holds)
            }
        };
        print(&text)?;
        Ok(if holds { Exit::Success } else { Exit::Unsettled })
    }
}

fn check_run(
    root: &Path,
    parity: Option<&str>,
    max_size: Option<u64>,
    budget: &Budget,
) -> Result<(String, bool), Failure> {
    let progress = Progress::new();
    let events = &|event| progress.show(event);
    let checked = claim::check_run(root, parity, max_size, budget, events)?;
    if checked.is_changed {
        ending::write_report(root, &checked.run, false, budget, events)?;
    }
    let discovery = &checked.run.discovery;
    let (game, _) = discovery.rules()?;
    let verdicts = checked.comparisons.iter().map(|(scope, comparison)| {
        let verdict =
            comparison.as_ref().map_or(("has no description yet".to_owned(), false), |each| verdict(game, each));
        (discovery.split.show_bits(scope), verdict)
    });
    let (right, wrong): (Vec<_>, Vec<_>) = verdicts.partition(|(_, (_, holds))| *holds);
    let shown = if wrong.is_empty() { &right } else { &wrong };
    let lines = shown.iter().map(|(bits, (verdict, _))| format!("  {bits}  {verdict}")).join("\n");
    let all = right.len() + wrong.len();
    Ok((
        format!("{}\n{lines}\n{} of {all} descriptions hold on the data", discovery.title, right.len()),
        wrong.is_empty(),
    ))
}

/// The comparison as a line, and whether the claim holds.
fn verdict(game: &Game, comparison: &Comparison) -> (String, bool) {
    if let Some(counterexample) = &comparison.counterexample {
        let which = if counterexample.source == Source::Exhaustive {
            "smallest counterexample"
        } else {
            "smallest counterexample found"
        };
        return (format!("refuted; {which}: {}", target::explain(game, counterexample)), false);
    }
    let exhausted = comparison.exhausted.filter(|&(_, positions)| positions > 0);
    let exhausted = exhausted.map(|(size, positions)| format!("all {positions} positions up to size {size}"));
    let sampled = comparison.sampled.map(|size| format!("a sample of size {size}"));
    let evidence =
        comparison.findings.iter().map(|finding| &finding.evidence).filter(|evidence| evidence.tested_points > 0);
    let deeper = evidence.filter_map(|evidence| evidence.tested_on.clone()).next();
    let deeper =
        deeper.filter(|deeper| comparison.exhausted.is_none_or(|(size, _)| *deeper != Bound::Size(size).to_string()));
    match exhausted.into_iter().chain(deeper.or(sampled)).join(" and on ") {
        data if data.is_empty() => ("undecided: the data holds none of its positions".to_owned(), false),
        data => (format!("holds on {data}"), true),
    }
}
