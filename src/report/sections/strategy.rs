//! How to win: the checked strategy, or in a heap game how to find the move from the theorem.

use nimstrata_core::game::{Convention, Kind};
use nimstrata_notation::game::OctalCode;

use super::{MOST_LINES, display};
use crate::report::document::{Block, Span, text};
use crate::report::strategy::StrategyCases;
use crate::report::{Report, words};

const FROM_THE_THEOREM: &str = "To win from an N position that the theorem covers, take each heap size that occurs, and \
    each thing that the rules let a move leave of such a heap. Change the counts to match, and test the theorem's \
    formula. It holds for at least one of these, unless there is no move at all, and that move wins. This does so:";

pub fn blocks(report: &Report) -> Vec<Block> {
    if let Some(strategy) = StrategyCases::of(report.run) {
        let lead = text![strategy.guide.as_str(), ". The checker accepted a certificate of that."];
        return [vec![Block::Paragraph(lead)], display(&strategy.text(), MOST_LINES, "strategy")].concat();
    }
    let Some(game) = report.theorem.map(|theorem| theorem.game()) else { return Vec::new() };
    let Kind::Heap(rules) = &game.kind else {
        let lead = text![
            "No strategy is on record. This looks for one, for longer with ",
            Span::Code("--time-limit".into()),
            ":"
        ];
        return vec![Block::Paragraph(lead), Block::Command(words::command("strategy", report.folder, &[]))];
    };
    let convention = if game.convention == Convention::Normal { "normal" } else { "misere" };
    let (spec, folder) = (rules.code().unwrap_or("GAME_FILE".to_owned()), words::quoted_folder(report.folder));
    let command = format!("nimstrata outcome {} --{convention} --from {folder} --moves POSITION", words::quoted(&spec));
    vec![Block::Paragraph(text![FROM_THE_THEOREM]), Block::Command(command)]
}
