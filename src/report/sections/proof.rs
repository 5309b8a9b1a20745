//! The run's theorem, the reductions that go with it, and how far the search for a proof got.

use itertools::Itertools;
use nimstrata_core::game::Periodic;
use nimstrata_notation::formula::ShowFormula;

use super::{MOST_LINES, display};
use crate::model::Status;
use crate::report::document::{Block, Span, joined, table, text};
use crate::report::rules::RulesInWords;
use crate::report::{Report, words};

/// A theorem that descriptions follow from is shown only up to this length.
const MOST_LINES_ASIDE: usize = 60;

/// Whether the descriptions would only repeat the theorem.
pub fn theorem_says_it_all(report: &Report) -> bool {
    let (Some(theorem), [only]) = (report.theorem, &report.discovery.findings[..]) else { return false };
    let same_family = report.discovery.subject.as_ref().is_some_and(|(_, family)| family == theorem.family());
    same_family && only.status == Status::Proved && only.formula.as_ref() == Some(theorem.formula())
}

/// The statement of the theorem.
pub fn theorem(report: &Report) -> Vec<Block> {
    let Some(theorem) = report.theorem else { return Vec::new() };
    let (game, family) = (theorem.game(), theorem.family());
    let positions = match theorem.periodic() {
        Some(Periodic { start, period }) => text![format!(
            "count each heap of size {start} or more with the smallest such heap that differs from it by a multiple of {period}. Then a position"
        )],
        None if game.is_heap_game() => text!["a position with heaps in ", Span::Math(family.to_string())],
        None if game.default_family().as_ref() == Some(family) => text!["a position"],
        None => text!["a position of the family ", Span::Math(family.to_string())],
    };
    let lead =
        [text![format!("Under these rules and {} play, ", game.convention)], positions, text![" is P exactly when"]];
    let formula = theorem.formula().show(&game.variables(family));
    let is_the_result = report.run.stops_short || theorem_says_it_all(report);
    if formula.lines().count() > MOST_LINES_ASIDE && !is_the_result {
        return Vec::new();
    }
    let caveat = report
        .run
        .stops_short
        .then(|| Block::Paragraph(text!["This stops short of the family that the run is about."]));
    [vec![Block::Paragraph(lead.concat())], display(&formula, MOST_LINES, "show"), Vec::from_iter(caveat)].concat()
}

/// The rules in full, where the opening has no room for them.
pub fn rules(report: &Report) -> Vec<Block> {
    let Some(rules) = words::rules(report.discovery).filter(RulesInWords::is_long) else { return Vec::new() };
    let body = vec![Block::List(rules.items.iter().map(|item| text![item.as_str()]).collect())];
    vec![Block::Paragraph(text![rules.lead, ":"]), Block::Fold { summary: text!["Every move"], open: false, body }]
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
