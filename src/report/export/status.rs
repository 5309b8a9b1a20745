//! How far a run has got, as JSON. See docs/commands.md.

use itertools::Itertools;
use nimstrata_notation::formula::Outlined;
use nimstrata_notation::game::SplitText;
use serde_json::json;

use crate::import::GameFile;
use crate::model::{Loaded, Status};

pub fn status(Loaded { discovery, theorem, .. }: &Loaded) -> String {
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
        "rules": subject.map(|(game, _)| game.to_toml()),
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
