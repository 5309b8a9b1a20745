//! Renders a document as Markdown.

use itertools::Itertools;
use nimstrata_notation::text::one_line;

use super::document::{Block, Document, Figure, Span, Text, table, text};
use super::{Report, words};
use crate::model::Status;

pub fn render(report: &Report, document: &Document) -> String {
    let mut parts = vec![format!("# {}", escaped(&document.title)), blocks(report, &document.opening)];
    for section in &document.sections {
        let only_in_html = matches!(section.blocks.last(), Some(Block::Figure(Figure::Map | Figure::Slices)));
        if !only_in_html {
            parts.extend([format!("## {}", section.title), blocks(report, &section.blocks)]);
        }
    }
    parts.push("The page `report.html` beside this one adds a map of the subfamilies and pictures.\n".to_owned());
    parts.join("\n\n")
}

fn blocks(report: &Report, blocks: &[Block]) -> String {
    blocks.iter().filter_map(|each| block(report, each)).join("\n\n")
}

fn block(report: &Report, block: &Block) -> Option<String> {
    Some(match block {
        Block::Heading(text) => format!("### {}", inline(text)),
        Block::Paragraph(text) => inline(text),
        Block::List(items) => items.iter().map(|item| format!("- {}", inline(item))).join("\n"),
        Block::Table { header, rows } => {
            let line = |cells: &Vec<Text>| format!("| {} |", cells.iter().map(cell).join(" | "));
            let rule = format!("{}|", "|---".repeat(header.len()));
            [line(header), rule].into_iter().chain(rows.iter().map(line)).join("\n")
        }
        Block::Display(formula) => fenced("text", formula),
        Block::Command(command) => fenced("sh", command),
        Block::Fold { summary, body, .. } => format!("### {}\n\n{}", inline(summary), blocks(report, body)),
        Block::Figure(Figure::Tally) => {
            let tally = report.discovery.tally();
            let counts = Status::ALL.map(|status| text![words::number(tally.of(status))]);
            let names = Status::ALL.map(|status| status.to_string());
            return self::block(report, &table(names.each_ref().map(String::as_str), [counts]));
        }
        Block::Figure(_) => return None,
    })
}

fn inline(text: &Text) -> String {
    let span = |span: &Span| match span {
        Span::Words(words) => escaped(words),
        Span::Strong(words) => format!("**{}**", escaped(words)),
        Span::Math(code) | Span::Code(code) => {
            let ticks = ticks_around(code, 1);
            let pad = if ticks.len() > 1 { " " } else { "" };
            format!("{ticks}{pad}{}{pad}{ticks}", one_line(code))
        }
        Span::Status(status) => status.to_string(),
    };
    text.iter().map(span).collect()
}

/// A bar ends a cell even inside code.
fn cell(text: &Text) -> String {
    inline(text).replace('|', r"\|")
}

pub fn escaped(words: &str) -> String {
    let escape = |letter: char| match letter {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '#' | '~' | '$' => format!("\\{letter}"),
        _ if letter.is_control() => " ".to_owned(),
        _ => letter.to_string(),
    };
    words.chars().map(escape).collect()
}

fn fenced(language: &str, code: &str) -> String {
    let fence = ticks_around(code, 3);
    format!("{fence}{language}\n{code}\n{fence}")
}

/// More backticks than any run of them in `code`.
fn ticks_around(code: &str, least: usize) -> String {
    let longest = code.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
