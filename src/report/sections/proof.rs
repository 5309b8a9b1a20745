//! The run's theorem, the reductions that go with it, and how far the search for a proof got.

use itertools::Itertools;
use nimstrata_core::game::Kind;
use nimstrata_notation::formula::ShowFormula;

use super::{MOST_LINES, display};
use crate::model::Status;
use crate::report::document::{Block, Span, joined, table, text};
use crate::report::{Report, words};

/// A theorem that leaves the run's family open is shown only up to this length.
const MOST_LINES_ASIDE: usize = 60;

fn covers_the_run(report: &Report) -> bool {
    report.theorem.zip(report.discovery.subject.as_ref()).is_some_and(|(theorem, (_, family))| theorem.covers(family))
}

/// Whether the descriptions would only repeat the theorem.
pub fn theorem_says_it_all(report: &Report) -> bool {
    let (Some(theorem), [only]) = (report.theorem, &report.discovery.findings[..]) else { return false };
    let same_family = report.discovery.subject.as_ref().is_some_and(|(_, family)| family == theorem.family());
    same_family && only.status == Status::Proved && only.formula.as_ref() == Some(theorem.formula())
}

/// The statement of the theorem, if whether it covers the run's family is as `covering` asks.
pub fn theorem(report: &Report, covering: bool) -> Vec<Block> {
    let Some(theorem) = report.theorem.filter(|_| covers_the_run(report) == covering) else { return Vec::new() };
    let (game, family) = (theorem.game(), theorem.family());
    let positions = match (&game.kind, theorem.periodic()) {
        (_, Some(periodic)) => text![format!(
            "count each heap of size {} or more with the smallest such heap that differs from it by a multiple of {}. Then a position",
            periodic.start, periodic.period
        )],
        (Kind::Heap(_), None) => text!["a position with heaps in ", Span::Math(family.to_string())],
        _ if game.default_family().as_ref() == Some(family) => text!["a position"],
        _ => text!["a position of the family ", Span::Math(family.to_string())],
    };
    let name = report.discovery.subject.as_ref().map_or(game.name(), |(game, _)| game.name());
    let lead = [text![format!("In {name} under {} play, ", game.convention())], positions, text![" is P exactly when"]];
    let formula = theorem.formula().show(&game.variables(family));
    let most_lines = if theorem_says_it_all(report) { MOST_LINES } else { MOST_LINES_ASIDE };
    if formula.lines().count() > most_lines && !theorem_says_it_all(report) {
        return Vec::new();
    }
    [vec![Block::Paragraph(lead.concat())], display(&formula, most_lines)].concat()
}

pub fn reductions(report: &Report) -> Vec<Block> {
    let reductions = &report.discovery.proof.reductions;
    if reductions.is_empty() {
        return Vec::new();
    }
    let by_reach = reductions.iter().into_group_map_by(|reduction| reduction.proved_to);
    let rows = by_reach.into_iter().sorted_by_key(|&(heap, _)| std::cmp::Reverse(heap)).map(|(_, reductions)| {
        let beside = report.discovery.proof.beside(reductions[0]).heaps_in_words();
        let each = reductions.into_iter().map(|reduction| text![Span::Math(words::reduction(reduction))]);
        [text![beside], joined(each, ",\u{2003}")]
    });
    let guide = "Replacing the heaps on the left of an arrow by those on its right keeps the outcome. \
                 Beside other heaps than a reduction is proved for, it may be false.";
    vec![Block::Paragraph(text![guide]), table(["proved beside", "reductions"], rows)]
}

pub fn progress(report: &Report) -> Vec<Block> {
    let proof = &report.discovery.proof;
    let mut blocks = Vec::new();
    if let Some(reason) = proof.stopped.as_ref().filter(|_| report.discovery.least_status() < Status::Proved) {
        blocks.push(Block::Paragraph(text![
            Span::Strong("Why the proof stopped:".into()),
            " ",
            words::sentence(reason)
        ]));
    }
    blocks.extend(theorem(report, false));
    if report.theorem.is_some() {
        blocks.push(Block::Paragraph(text![
            "The checker accepted a certificate of the induction step: a position with a move is P exactly when every move leads to an N position. This checks it again:"
        ]));
        blocks.push(Block::Command(words::command("verify", report.folder, &[])));
    }
    if proof.rungs.len() > 1 {
        let rows = proof.rungs.iter().map(|rung| {
            let reach = if rung.periodic { "any".to_owned() } else { rung.heap.to_string() };
            [reach, words::number(rung.atoms), words::number(rung.rounds), words::duration(rung.time)]
                .map(|cell| text![cell])
        });
        let summary = text!["The climb, rung by rung"];
        let body = vec![table(["largest heap", "atoms", "rounds", "time"], rows)];
        blocks.push(Block::Fold { summary, open: false, body });
    }
    blocks
}
