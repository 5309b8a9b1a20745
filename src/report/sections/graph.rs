//! The graph that Nim is played on, and a game on it that the first player wins.

use itertools::Itertools;
use nimstrata_core::game::{Convention, Kind};

use crate::report::document::{Block, Figure, Span, joined, table, text};
use crate::report::{Report, words};

pub fn blocks(report: &Report) -> Vec<Block> {
    let discovery = report.discovery;
    let Some((game, family)) = &discovery.subject else { return Vec::new() };
    let Kind::Graph(graph) = &game.kind else { return Vec::new() };
    let edges = family.members().iter().map(|&edge| {
        let (from, to) = graph.edges[edge as usize - 1];
        text![Span::Math(format!("w{edge}")), format!(" on {from}–{to}")]
    });
    let lead =
        text!["A move takes the token along an edge and lowers the edge's weight by any amount. The weights are "];
    let mut blocks =
        vec![Block::Paragraph([lead, joined(edges, ", "), text!["."]].concat()), Block::Figure(Figure::Graph)];
    let Some(line) = &report.exhibits.play else { return blocks };

    let ending = match game.convention() {
        Convention::Normal => "the second player has no move, and loses",
        Convention::Misere => "the first player has no move, and wins",
    };
    let rows =
        line.iter().tuple_windows().zip(["first", "second"].into_iter().cycle()).map(|((before, after), player)| {
            let lowered = (1..after.len()).find(|&entry| before[entry] != after[entry]).unwrap_or(0);
            let weight = format!("{}: {} -> {}", discovery.variables[lowered], before[lowered], after[lowered]);
            [
                text![player],
                text![format!("{} to {}", before[0], after[0])],
                text![Span::Math(weight)],
                text![Span::Code(words::position(discovery, after))],
                text![if player == "first" { "P" } else { "N" }],
            ]
        });
    blocks.extend([
        Block::Heading(text!["A winning line of play"]),
        Block::Paragraph(text![
            Span::Code(words::position(discovery, &line[0])),
            format!(" is N. By exact search, each move of the first player leaves a P position. In the end {ending}.")
        ]),
        Block::Figure(Figure::Play),
        table(["player", "token", "weight", "position", "outcome"], rows),
    ]);
    blocks
}
