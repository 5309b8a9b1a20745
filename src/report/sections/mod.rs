//! What a report says, one file a section.

mod argument;
mod attention;
mod descriptions;
mod evidence;
mod graph;
pub mod opening;
mod proof;
mod strategy;

use super::document::{Block, Document, Figure, Section, Span, text};
use super::{Report, words};

/// A longer formula is cut short, and the reader is sent to the command that prints it.
const MOST_LINES: usize = 400;

pub fn compose(report: &Report) -> Document {
    let section = |id, title, blocks| Section { id, title, blocks };
    let mut sections = vec![
        section("theorem", "Theorem", proof::theorem(report)),
        section("attention", "Needs attention", attention::blocks(report)),
        section("strategy", "How to win", strategy::blocks(report)),
        section("graph", "The graph", graph::blocks(report)),
        section("map", "Subfamilies", map(report)),
        section("slices", "Slices", slices(report)),
        section("descriptions", "Descriptions", descriptions::blocks(report)),
        section("reductions", "Reductions", proof::reductions(report)),
        section("proof", "Proof", [proof::progress(report), argument::blocks(report)].concat()),
        section("rules", "Rules", proof::rules(report)),
        section("evidence", "Evidence", evidence::blocks(report)),
    ];
    sections.retain(|section| !section.blocks.is_empty());
    Document { title: opening::title(report.discovery), opening: opening::blocks(report), sections }
}

fn map(report: &Report) -> Vec<Block> {
    let mut guide = opening::bits_key(report.discovery);
    if report.exhibits.sample.is_some() {
        guide.push(" Choose one to draw a slice of it.".into());
    }
    vec![Block::Paragraph(guide), Block::Figure(Figure::Map)]
}

fn slices(report: &Report) -> Vec<Block> {
    let Some(sample) = &report.exhibits.sample else { return Vec::new() };
    let guide = format!(
        "Each square is the true outcome of a position, from {}. The lines come from the description, and a cross marks \
         a position that it gets wrong. This page holds only the part of the table near the origin.",
        sample.source
    );
    vec![Block::Paragraph(text![guide]), Block::Figure(Figure::Slices)]
}

/// A formula of at most `most` lines, with a note that `command` prints the rest.
fn display(formula: &str, most: usize, command: &str) -> Vec<Block> {
    let (shown, more) = words::first_lines(formula, most);
    let note = text![
        format!("It goes on for {}", words::count(more, "more line")),
        ", which ",
        Span::Code(command.into()),
        " prints."
    ];
    std::iter::once(Block::Display(shown)).chain((more > 0).then_some(Block::Paragraph(note))).collect()
}
