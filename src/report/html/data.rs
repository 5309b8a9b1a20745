//! The JSON that the page's script reads: the rows of the map, the descriptions, and the sample of true outcomes.

use std::hash::Hash;
use std::sync::Arc;

use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_core::formula::{Form, Formula, Node, Test};
use nimstrata_notation::formula::{Outlined, ShowForm, ShowFormula};
use nimstrata_notation::game::SplitText;
use serde_json::{Value, json};

use super::inline;
use crate::model::Status;
use crate::report::document::{Span, text};
use crate::report::{Report, words};

/// A longer description does not fit in a row of the map.
const MOST_ATOMS_IN_A_ROW: u64 = 16;

/// Numbers things in order of first appearance, so that the page holds each once.
struct Numbering<T>(HashMap<T, usize>);

impl<T: Hash + Eq> Numbering<T> {
    fn new() -> Self {
        Self(HashMap::new())
    }

    fn of(&mut self, item: T) -> usize {
        let fresh = self.0.len();
        *self.0.entry(item).or_insert(fresh)
    }

    fn in_order(self) -> impl Iterator<Item = T> {
        self.0.into_iter().sorted_by_key(|&(_, number)| number).map(|(item, _)| item)
    }
}

/// JSON with no `<`, so that nothing in it can end its script element.
pub fn json(report: &Report) -> String {
    let (discovery, exhibits) = (report.discovery, report.exhibits);
    let (mut texts, mut formulas, mut forms) = (Numbering::new(), Numbering::new(), Numbering::new());
    let mut markup = |text: &[Span]| texts.of(inline(text).into_string());

    let findings = discovery.findings.iter().map(|finding| {
        let [_, tested] = words::data(&finding.evidence);
        let drawn = finding.formula.as_ref().filter(|_| exhibits.sample.is_some());
        json!({
            "status": finding.status,
            "formula": drawn.map(|formula| formulas.of(formula)),
            "evidence": markup(&[Span::Words(if finding.status == Status::Proved { "every position".to_owned() } else { tested })]),
            "points": finding.evidence.tested_points,
            "misses": finding.evidence.misses,
        })
    });
    let findings = findings.collect_vec();

    let mut described = HashMap::new();
    let rows = exhibits.rows.iter().map(|row| {
        let (atoms, description) = *described.entry(row.formula.as_ref().map(Arc::as_ptr)).or_insert_with(|| {
            let atoms = row.formula.as_ref().map(|formula| formula.atom_count());
            let description = match &row.formula {
                Some(formula) if atoms <= Some(MOST_ATOMS_IN_A_ROW) => text![Span::Math(formula.show_inline(&discovery.variables))],
                Some(_) => text!["(too long for this row)"],
                None => Vec::new(),
            };
            (atoms, markup(&description))
        });
        let (bits, residues) = (discovery.split.show_bits(&row.pattern), &row.pattern.residues);
        json!({ "bits": bits, "residues": residues, "finding": row.finding, "atoms": atoms, "description": description })
    });
    let rows = rows.collect_vec();

    let formulas = formulas.in_order().map(|formula| nodes(formula, &mut forms)).collect_vec();
    let forms = forms
        .in_order()
        .map(|form| json!({ "terms": form.terms(), "text": markup(&[Span::Math(form.show(&discovery.variables))]) }));
    let forms = forms.collect_vec();
    let data = json!({
        "variables": discovery.variables,
        "moduli": discovery.split.moduli,
        "firstAxis": discovery.first_axis(),
        "findings": findings,
        "rows": rows,
        "formulas": formulas,
        "forms": forms,
        "texts": texts.in_order().collect_vec(),
        "sample": exhibits.sample.as_ref().map_or(&[][..], |sample| &sample.nodes),
    });
    data.to_string().replace('<', "\\u003c")
}

fn nodes<'a>(formula: &'a Formula, forms: &mut Numbering<&'a Form>) -> Vec<Value> {
    // The sample's values are far smaller, so a constant that is cut to 64 bits compares with them as before.
    let cut = |constant: i128| constant.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    let joined = |kind: &str, operands: &[usize]| {
        std::iter::once(json!(kind)).chain(operands.iter().map(|id| json!(id))).collect()
    };
    let node = |node: &'a Node| match node {
        Node::Constant(value) => json!([value.to_string()]),
        Node::Atom(atom) => match (forms.of(&atom.form), atom.test) {
            (form, Test::AtLeast(bound)) => json!(["≥", form, cut(bound)]),
            (form, Test::AtMost(bound)) => json!(["≤", form, cut(bound)]),
            (form, Test::Equals(target)) => json!(["=", form, cut(target)]),
            (form, Test::Congruent { residue, modulus }) => json!(["mod", form, residue, modulus]),
        },
        Node::Not(_) => joined("not", node.operands()),
        Node::And(_) => joined("and", node.operands()),
        Node::Or(_) => joined("or", node.operands()),
        Node::If(_) => joined("if", node.operands()),
    };
    formula.nodes().iter().map(node).collect()
}
