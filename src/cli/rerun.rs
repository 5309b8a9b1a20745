//! `rerun`: try some subfamilies again, and say what changed.

use std::path::PathBuf;

use nimstrata_notation::formula::Outlined;
use nimstrata_notation::game::{PositionText, SplitText};

use super::{Exit, Failure, Limits, Progress, ending, print, status};
use crate::model::{Discovery, Finding, Status};
use crate::search::rerun::{Change, Rerun, rerun};
use crate::store::Tables;

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("which").required(true).args(["failed", "parity"]))]
pub struct Args {
    /// The run folder
    #[arg(value_name = "RUN")]
    root: PathBuf,
    /// Every subfamily that is failed, unstable or pending
    #[arg(long)]
    failed: bool,
    /// These subfamilies: a digit for each variable, 1 for odd, * for either
    #[arg(long, value_name = "BITS")]
    parity: Option<String>,
    /// Use exactly the positions with at most N beans [default: deeper data than before]
    #[arg(long, value_name = "N", value_parser = super::limits::size_parser())]
    max_size: Option<u64>,
    /// A linear form that you suspect, such as 'n2 - n6 + 2 n12'. May be repeated
    #[arg(long, value_name = "FORM", allow_hyphen_values = true)]
    hint: Vec<String>,
    /// A whole description to test, and to adopt if it is no worse than the present one
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    claim: Option<String>,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self) -> Result<Exit, Failure> {
        let Self { root, parity, max_size, hint: hints, claim, limits, .. } = self;
        let request = Rerun { root, parity, max_size, hints, claim };
        let (budget, progress) = (limits.start()?, Progress::new());
        let events = &|event| progress.show(event);
        let retried = rerun(&request, &Tables::in_memory(), &budget, events)?;
        let report = ending::write_report(&request.root, &retried.finished.run, false, &budget, events)?;
        drop(progress);

        let discovery = &retried.finished.run.discovery;
        let mut lines = vec![discovery.title.clone()];
        lines.extend(retried.declined.iter().map(|change| declined(discovery, change)));
        lines.extend(retried.changes.iter().map(|change| changed(discovery, change)));
        lines.extend(retried.changes.is_empty().then(|| "No description or status changed.".to_owned()));
        lines.push(status::counts(discovery));
        print(&lines.join("\n"))?;
        let exit = ending::conclude(&retried.finished, &request.root, &report)?;
        let is_refuted = retried.declined.iter().any(|change| change.after.status == Status::Failed);
        Ok(if is_refuted { exit.max(Exit::Unsettled) } else { exit })
    }
}

/// `conjectured (5 atoms)`.
fn standing(finding: &Finding) -> String {
    match finding.formula.as_ref().map(|formula| formula.atom_count()) {
        None => finding.status.to_string(),
        Some(1) => format!("{} (1 atom)", finding.status),
        Some(atoms) => format!("{} ({atoms} atoms)", finding.status),
    }
}

fn changed(discovery: &Discovery, Change { before, after }: &Change) -> String {
    let what = if before.formula == after.formula { "same description" } else { "new description" };
    format!("  {}  {} -> {}, {what}", discovery.split.show_bits(&after.scope), standing(before), standing(after))
}

fn declined(discovery: &Discovery, Change { before, after: claim }: &Change) -> String {
    let why = match (claim.evidence.misses.first(), &discovery.subject) {
        (Some(miss), Some((game, family))) => {
            format!("is refuted: {} is {}", game.show_position(family, &miss.position), miss.outcome)
        }
        _ => format!("holds, and would be {}", standing(claim)),
    };
    format!(
        "  {}  the claim {why}; the description stays, {}",
        discovery.split.show_bits(&claim.scope),
        standing(before)
    )
}
