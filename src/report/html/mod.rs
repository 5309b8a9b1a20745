//! Renders a document as one HTML page that needs no other file and no network.

mod controls;
mod data;
mod graph;
mod typeset;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::document::{Block, Document, Figure, Span};
use super::{Report, words};
use crate::model::Status;
use typeset::typeset;

const STYLE: &str = include_str!("report.css");
const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("data.js"),
    include_str!("plot.js"),
    include_str!("slice.js"),
    include_str!("map.js"),
    "startMap();\nif (data.sample.length > 0) startSlices();\n",
);
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

pub fn render(report: &Report, document: &Document) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (document.title) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                nav { div {
                    a href="#" { "Summary" }
                    @for section in &document.sections { a href={ "#" (section.id) } { (section.title) } }
                } }
                main {
                    header { h1 { (document.title) } (blocks(report, &document.opening)) }
                    @for section in &document.sections {
                        section id=(section.id) { h2 { (section.title) } (blocks(report, &section.blocks)) }
                    }
                }
                footer { "Written by nimstrata " (env!("CARGO_PKG_VERSION")) }
                script #data type="application/json" { (PreEscaped(data::json(report))) }
                script { (PreEscaped(SCRIPT)) }
            }
        }
    };
    page.into_string() + "\n"
}

fn blocks(report: &Report, blocks: &[Block]) -> Markup {
    html! { @for each in blocks { (block(report, each)) "\n" } }
}

fn block(report: &Report, block: &Block) -> Markup {
    match block {
        Block::Heading(text) => html! { h3 { (inline(text)) } },
        Block::Paragraph(text) => html! { p { (inline(text)) } },
        Block::List(items) => html! { ul { @for item in items { li { (inline(item)) } } } },
        Block::Table { header, rows } => html! {
            .scroll { table {
                thead { tr { @for cell in header { th { (inline(cell)) } } } }
                tbody { @for row in rows { tr { @for cell in row { td { (inline(cell)) } } } } }
            } }
        },
        Block::Display(formula) => html! { .display.math { (typeset(formula)) } },
        Block::Command(command) => html! { .command { pre { (command) } } },
        Block::Fold { summary, open, body } => html! {
            details open[*open] { summary { (inline(summary)) } (blocks(report, body)) }
        },
        Block::Figure(Figure::Tally) => tally(report),
        Block::Figure(Figure::Map) => controls::map(report),
        Block::Figure(Figure::Slices) => controls::slices(report),
        Block::Figure(Figure::Graph) => graph::labelled(report).unwrap_or_default(),
        Block::Figure(Figure::Play) => graph::play(report).unwrap_or_default(),
    }
}

fn inline(text: &[Span]) -> Markup {
    html! {
        @for span in text {
            @match span {
                Span::Words(words) => (words),
                Span::Strong(words) => strong { (words) },
                Span::Math(math) => span.math { (typeset(math)) },
                Span::Code(code) => code { (code) },
                Span::Status(status) => span class={ "status " (status) } { (status) },
            }
        }
    }
}

fn tally(report: &Report) -> Markup {
    let tally = report.discovery.tally();
    html! {
        .tally {
            @for status in Status::ALL {
                div class={ (status) @if tally.of(status).is_zero() { " none" } } {
                    strong { (words::number(tally.of(status))) } (inline(&[Span::Status(status)]))
                }
            }
        }
    }
}
