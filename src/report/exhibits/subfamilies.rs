//! The rows of a report's map: each subfamily, with what is left of its description once its residues are known.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use nimstrata_core::formula::{Formula, Test};
use nimstrata_core::game::{Pattern, Split};
use nimstrata_notation::formula::Outlined;
use nimstrata_notation::game::Within;
use rayon::prelude::*;

use crate::model::Discovery;

/// Beyond this many subfamilies, the map has a row for each finding instead.
const MOST_ROWS: usize = 4096;
/// A longer description does not fit in a row.
pub const MOST_ATOMS_IN_A_ROW: u64 = 16;
/// The most nodes that are rewritten in all, to specialise descriptions.
const MOST_WORK: usize = 400_000;

/// One subfamily, or in a family too large to list, the scope of one finding.
#[derive(Clone, Debug)]
pub struct Row {
    pub pattern: Pattern,
    /// The index of the finding that covers it.
    pub finding: usize,
    /// The finding's description, specialised to the row unless that takes too long.
    pub formula: Option<Arc<Formula>>,
}

pub fn of_findings(discovery: &Discovery) -> Vec<Row> {
    let whole = discovery.findings.iter().enumerate().map(|(index, finding)| Row {
        pattern: finding.scope.clone(),
        finding: index,
        formula: finding.formula.clone().map(Arc::new),
    });
    whole.collect()
}

pub fn rows(discovery: &Discovery) -> Vec<Row> {
    let (whole, rows) = (of_findings(discovery), of_subfamilies(discovery));
    let [Row { formula, .. }] = &whole[..] else { return rows };
    // One description is worth cutting up only if residues decide something in it, and leave rows that can be read.
    let has_residues = |formula: &Arc<Formula>| formula.atoms().any(|atom| matches!(atom.test, Test::Congruent { .. }));
    let is_short = |row: &Row| row.formula.as_ref().is_some_and(|formula| formula.atom_count() <= MOST_ATOMS_IN_A_ROW);
    if formula.as_ref().is_some_and(has_residues) && rows.iter().any(is_short) { rows } else { whole }
}

fn of_subfamilies(discovery: &Discovery) -> Vec<Row> {
    let mut rows = of_findings(discovery);
    // Specialising takes every variable to be natural, which a user's own table need not keep to.
    // It would also lose the words that a description is written in.
    let is_plain = rows.iter().flat_map(|row| &row.formula).all(|formula| !formula.is_richly_worded());
    if is_plain && discovery.subject.is_some() && discovery.tally().total() <= MOST_ROWS.into() {
        let mut work_left = MOST_WORK;
        for variable in (0..discovery.variables.len()).rev() {
            rows = split_on(variable, &rows, &discovery.split, &mut work_left);
        }
        // Some comparisons are decided only by the residues of several variables together.
        let mut affordable = Vec::new();
        for row in rows.iter_mut().filter(|row| row.pattern != discovery.findings[row.finding].scope) {
            if let Some(formula) = row.formula.as_mut().filter(|formula| formula.nodes().len() < work_left) {
                work_left -= formula.nodes().len();
                affordable.push((formula, &row.pattern));
            }
        }
        affordable.into_par_iter().for_each(|(formula, pattern)| {
            *formula = Arc::new(formula.within(&discovery.split, pattern));
        });
        // Equal descriptions are then written out only once.
        let mut distinct = HashSet::new();
        for formula in rows
            .iter_mut()
            .flat_map(|row| &mut row.formula)
            .filter(|it| Arc::strong_count(it) == 1 && it.wording().is_none())
        {
            *formula = Arc::clone(distinct.get_or_insert(Arc::clone(formula)));
        }
    }
    rows.sort_by(|a, b| a.pattern.cmp(&b.pattern));
    rows
}

/// Splitting on one variable at a time lets the rows whose descriptions have become equal share the work.
fn split_on(variable: usize, rows: &[Row], split: &Split, work_left: &mut usize) -> Vec<Row> {
    let modulus = split.moduli[variable];
    let mut results: HashMap<(*const Formula, u8), Arc<Formula>> = HashMap::new();
    let mut distinct = HashSet::new();
    let mut parts = Vec::new();
    for row in rows {
        if modulus == 1 || row.pattern.residues[variable].is_some() {
            parts.push(row.clone());
            continue;
        }
        for residue in 0..modulus {
            let mut part = row.clone();
            part.pattern.residues[variable] = Some(residue);
            if let Some(formula) = &mut part.formula {
                let known = split.whole().with(variable, Some(residue));
                let result = results.entry((Arc::as_ptr(formula), residue)).or_insert_with(|| {
                    *work_left = work_left.saturating_sub(formula.nodes().len());
                    if *work_left == 0 {
                        return Arc::clone(formula);
                    }
                    Arc::clone(distinct.get_or_insert(Arc::new(formula.within(split, &known))))
                });
                *formula = Arc::clone(result);
            }
            parts.push(part);
        }
    }
    parts
}
