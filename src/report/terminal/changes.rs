//! What a rerun changed.

use nimstrata_notation::formula::Outlined;
use nimstrata_notation::game::{PositionText, SplitText};

use super::status::counts;
use crate::discover::rerun::{Change, Retried};
use crate::model::{Discovery, Finding};
use crate::report::words;

pub fn changes(retried: &Retried) -> String {
    let discovery = &retried.finished.run.discovery;
    let mut lines = vec![words::heading(discovery)];
    lines.extend(retried.declined.iter().map(|change| declined(discovery, change)));
    lines.extend(retried.changes.iter().map(|change| changed(discovery, change)));
    lines.extend(retried.changes.is_empty().then(|| "No description or status changed.".to_owned()));
    lines.push(counts(discovery));
    lines.join("\n")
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
