//! `status`: how far a run has got. It works while the run is going.

use std::path::PathBuf;

use itertools::Itertools;
use nimstrata_notation::formula::Outlined;
use nimstrata_notation::game::SplitText;
use serde_json::json;

use super::{Exit, Failure, print, read_run};
use crate::model::{Discovery, Status};
use crate::search::Loaded;

/// The most subfamilies in need of attention that are named.
const MOST_NAMED: usize = 20;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The run folder
    #[arg(value_name = "RUN")]
    root: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Exit, Failure> {
        let run = read_run(&self.root)?;
        print(&if self.json { as_json(&run) } else { in_words(&run) })?;
        Ok(Exit::Success)
    }
}

/// `64 subfamilies: 60 conjectured, 4 failed`.
pub fn counts(discovery: &Discovery) -> String {
    let tally = discovery.tally();

    let noun = if tally.total().is_one() { "subfamily" } else { "subfamilies" };
    format!(
        "{} {noun}: {}",
        tally.total(),
        tally.present().map(|(status, count)| format!("{count} {status}")).join(", ")
    )
}

/// A line for each of the first few findings below `wanted`, with the reason.
pub fn shortfalls(discovery: &Discovery, wanted: Status) -> Vec<String> {
    let short = discovery.findings.iter().filter(|finding| finding.status < wanted).collect_vec();
    let lines = short.iter().take(MOST_NAMED).map(|finding| {
        format!("  {}  {}. {}", discovery.split.show_bits(&finding.scope), finding.status, finding.evidence.stopped)
    });
    let more = short.len().checked_sub(MOST_NAMED + 1).map(|more| format!("  and {} more", more + 1));
    lines.chain(more).collect()
}

fn in_words(Loaded { discovery, theorem }: &Loaded) -> String {
    let mut lines = vec![discovery.title.clone(), format!("{}; {} atoms", counts(discovery), discovery.atoms())];
    lines.extend(theorem.as_ref().map(|theorem| match theorem.periodic() {
        Some(_) => "theorem: every heap size".to_owned(),
        None => format!("theorem: family {}", theorem.family()),
    }));
    lines.extend(discovery.proof.stopped.as_ref().map(|reason| format!("the proof stopped: {reason}")));
    lines.extend(shortfalls(discovery, Status::Conjectured));
    lines.join("\n")
}

fn as_json(Loaded { discovery, theorem }: &Loaded) -> String {
    let subject = discovery.subject.as_ref();
    let groups = discovery.findings.iter().map(|finding| {
        let times = finding.evidence.times.iter().map(|(phase, time)| (phase.clone(), json!(time.as_secs_f64())));
        json!({
            "parity": discovery.split.show_bits(&finding.scope),
            "status": finding.status,
            "atoms": finding.formula.as_ref().map(|formula| formula.atom_count()),
            "fitted_on": finding.evidence.fitted_on,
            "tested_on": finding.evidence.tested_on,
            "stopped": finding.evidence.stopped,
            "seconds": times.collect::<serde_json::Map<_, _>>(),
        })
    });
    let rest = json!({
        "version": 1,
        "title": discovery.title,
        "game": subject.map(|(game, _)| game.name()),
        "convention": subject.map(|(game, _)| game.convention()),
        "family": subject.map(|(_, family)| family.to_string()),
        "periodic": discovery.periodic,
        "variables": discovery.variables,
        "moduli": discovery.split.moduli,
        "atoms": discovery.atoms(),
        "theorem": theorem.as_ref().map(|theorem| json!({"family": theorem.family().to_string(), "periodic": theorem.periodic()})),
        "proof_stopped": discovery.proof.stopped,
        "findings": groups.collect_vec(),
    });
    // The counts may exceed 64 bits, which JSON allows and `serde_json::Value` does not.
    let tally = discovery.tally();
    let counts = Status::ALL.iter().map(|&status| format!(r#""{status}":{}"#, tally.of(status))).join(",");
    format!(r#"{{"subfamilies":{{"total":{},{counts}}},{}"#, tally.total(), &rest.to_string()[1..])
}
