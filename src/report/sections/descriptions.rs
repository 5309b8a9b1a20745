//! The descriptions, with shared forms named once and each shape shown once above its table of constants.

use itertools::Itertools;
use nimstrata_notation::formula::ShowFormula;

use super::{MOST_LINES, display, opening, proof};
use crate::model::{Discovery, Group, Status};
use crate::report::document::{Block, Span, Text, joined, text};
use crate::report::shapes::{Shape, SharedForms, shapes};
use crate::report::{Report, words};

pub fn blocks(report: &Report) -> Vec<Block> {
    let discovery = report.discovery;
    let mut groups = discovery.groups();
    groups.retain(|group| group.status > Status::Failed && group.formula.is_some());
    if groups.is_empty() || proof::theorem_says_it_all(report) {
        return Vec::new();
    }
    if let [Group { formula: Some(formula), status, findings }] = &groups[..]
        && findings.len() == discovery.findings.len()
    {
        let lead = text![Span::Status(*status), ": a position is P exactly when"];
        return [vec![Block::Paragraph(lead)], display(&formula.show(&discovery.variables), MOST_LINES, "show")]
            .concat();
    }
    let forms = SharedForms::new(&groups, &discovery.variables);
    let mut blocks = vec![Block::Paragraph(opening::bits_key(discovery))];
    let definitions = forms.definitions();
    if !definitions.is_empty() {
        blocks.extend([Block::Heading(text!["Shared forms"]), Block::Display(definitions)]);
    }
    let (single, several): (Vec<_>, Vec<_>) =
        shapes(&groups, &forms).into_iter().partition(|shape| shape.constants.is_empty());
    for (number, shape) in (1..).zip(&several) {
        blocks.extend(with_constants(discovery, number, shape));
    }
    let (short, long): (Vec<_>, Vec<_>) = single.into_iter().partition(|shape| shape.text.lines().count() <= 6);
    if !short.is_empty() {
        let rows = short.iter().flat_map(|shape| shape.rows.iter().map(move |(group, _)| (group, &shape.text)));
        let rows = rows.map(|(group, formula)| {
            let formula = Span::Math(formula.split_whitespace().join(" "));
            vec![bits(discovery, group), text![Span::Status(group.status)], text![formula]]
        });
        blocks.extend((!several.is_empty()).then(|| Block::Heading(text!["Other descriptions"])));
        let header = vec![text!["subfamilies"], text!["status"], text!["P when"]];
        blocks.push(Block::Table { header, rows: rows.collect() });
    }
    for (group, formula) in long.iter().flat_map(|shape| shape.rows.iter().map(move |(group, _)| (group, &shape.text)))
    {
        let summary = [bits(discovery, group), text![" ", Span::Status(group.status), ", P when"]].concat();
        blocks.push(Block::Fold {
            summary,
            open: long.len() <= 8,
            body: display(formula, (MOST_LINES / long.len()).max(40), "show"),
        });
    }
    blocks
}

fn with_constants(discovery: &Discovery, number: usize, shape: &Shape) -> [Block; 3] {
    let names = shape.constants.iter().map(|name| text![Span::Math(name.clone())]);
    let header = [text!["subfamilies"], text!["status"]].into_iter().chain(names).collect();
    let row = |(group, values): &(&Group, Vec<i128>)| {
        let values = values.iter().map(|value| text![Span::Math(value.to_string())]);
        [bits(discovery, group), text![Span::Status(group.status)]].into_iter().chain(values).collect()
    };
    [
        Block::Heading(text![format!("Shape {number}: P when")]),
        Block::Display(shape.text.clone()),
        Block::Table { header, rows: shape.rows.iter().map(row).collect() },
    ]
}

fn bits(discovery: &Discovery, group: &Group) -> Text {
    joined(words::merged_bits(discovery, &group.findings).into_iter().map(|bits| text![Span::Code(bits)]), " ")
}
