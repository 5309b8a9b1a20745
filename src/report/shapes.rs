//! Descriptions arranged for reading together: shared forms get names, and those alike but for constants one shape.

use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_core::formula::{Form, Formula};
use nimstrata_notation::formula::{Clause, LONG_FORM, Outline, Outlined, ShowForm, Side, Statement};

use crate::model::Group;

/// A longer description has too many constants for a table.
const MOST_ATOMS_IN_A_SHAPE: u64 = 16;

/// Names for the long forms that several descriptions use.
pub struct SharedForms {
    /// The run's variables, and then the names.
    names: Vec<String>,
    forms: Vec<Form>,
    places: HashMap<Form, usize>,
}

impl SharedForms {
    pub fn new(groups: &[Group], variables: &[String]) -> Self {
        let descriptions = groups.iter().filter_map(|group| group.formula).unique();
        let uses = descriptions.flat_map(|formula| formula.atoms().map(|atom| &atom.form).unique()).counts();
        let shared = uses.into_iter().filter(|&(form, uses)| uses > 1 && form.terms().len() >= LONG_FORM);
        let forms = shared.sorted_by_key(|&(form, uses)| (usize::MAX - uses, form)).map(|(form, _)| form.clone());
        let forms = forms.collect_vec();
        let letters = "ABDEFGHJLMQRSTUVWYZ".chars().map(String::from).chain((1..).map(|number| format!("F{number}")));
        let free = letters.filter(|name| !variables.iter().any(|variable| variable.eq_ignore_ascii_case(name)));
        let names = variables.iter().cloned().chain(free.take(forms.len())).collect();
        let places = forms.iter().cloned().zip(variables.len()..).collect();
        Self { names, forms, places }
    }

    /// A `let` line for each name, the most used first.
    pub fn definitions(&self) -> String {
        let line = |form: &Form| format!("let {} = {};", self.names[self.places[form]], form.show(&self.names));
        self.forms.iter().map(line).join("\n")
    }

    pub fn outline(&self, formula: &Formula) -> Outline {
        let named = formula.map_atoms(|builder, atom| {
            let name = self.places.get(&atom.form).map(|&place| Form::variable(place));
            builder.atom(name.unwrap_or_else(|| atom.form.clone()), atom.test)
        });
        named.outline(&self.names)
    }
}

/// One description, or several that differ only in constants.
pub struct Shape<'a> {
    /// The description, with a name in place of each constant that varies.
    pub text: String,
    pub constants: Vec<String>,
    /// The subfamilies that have it, with their values of the constants.
    pub rows: Vec<(&'a Group<'a>, Vec<i128>)>,
}

/// The shapes of the groups that have a description, the shortest first.
pub fn shapes<'a>(groups: &'a [Group<'a>], forms: &SharedForms) -> Vec<Shape<'a>> {
    let mut alike: HashMap<String, Vec<(&Group, Outline)>> = HashMap::new();
    for group in groups {
        let Some(formula) = group.formula else { continue };
        let mut outline = forms.outline(formula);
        let key = if groups.len() > 1 && formula.atom_count() <= MOST_ATOMS_IN_A_SHAPE {
            put_in_order(&mut outline.body);
            let mut blank = outline.clone();
            right_sides(&mut blank, |side| side.constant = 0);
            blank.to_string()
        } else {
            outline.to_string()
        };
        alike.entry(key).or_default().push((group, outline));
    }
    let in_order = alike.into_iter().sorted_by(|a, b| (a.0.len(), &a.0).cmp(&(b.0.len(), &b.0)));
    in_order.map(|(_, members)| shape(members, &forms.names)).collect()
}

fn shape<'a>(members: Vec<(&'a Group<'a>, Outline)>, taken: &[String]) -> Shape<'a> {
    let mut outline = members[0].1.clone();
    let mut rows = Vec::new();
    for (group, mut member) in members {
        let mut values = Vec::new();
        right_sides(&mut member, |side| values.push(side.constant));
        rows.push((group, values));
    }
    let varies = (0..rows[0].1.len()).map(|column| !rows.iter().map(|row| row.1[column]).all_equal()).collect_vec();
    let names = (1..).map(|number| format!("k{number}"));
    let mut names = names.filter(|name| !taken.iter().any(|other| other.eq_ignore_ascii_case(name)));
    let (mut constants, mut columns) = (Vec::new(), varies.iter());
    right_sides(&mut outline, |right| {
        if columns.next() == Some(&true) {
            constants.extend(names.next());
            right.terms.extend(constants.last().map(|name| (1, name.clone())));
            right.constant = 0;
        }
    });
    for (_, values) in &mut rows {
        *values = values.iter().zip(&varies).filter(|(_, varies)| **varies).map(|(value, _)| *value).collect();
    }
    Shape { text: outline.to_string(), constants, rows }
}

/// Visits the right side of each comparison, which holds its constant, in the order in which they are printed.
fn right_sides(outline: &mut Outline, mut visit: impl FnMut(&mut Side)) {
    for clause in outline.conditions.iter_mut().map(|(_, clause)| clause).chain([&mut outline.body]) {
        comparisons(clause, &mut visit);
    }
}

fn comparisons(clause: &mut Clause, visit: &mut impl FnMut(&mut Side)) {
    match clause {
        Clause::Statement(Statement::Comparison { right, .. }) => visit(right),
        Clause::Constant(_) | Clause::Named(_) | Clause::Statement(_) => {}
        Clause::Not(operand) => comparisons(operand, visit),
        Clause::All(operands) | Clause::Any(operands) => operands.iter_mut().for_each(|each| comparisons(each, visit)),
        Clause::Cases { arms, otherwise } => {
            let parts = arms.iter_mut().flat_map(|(guard, value)| [guard, value]).chain([&mut **otherwise]);
            parts.for_each(|part| comparisons(part, visit));
        }
    }
}

/// Sorts operands by everything but their constants, so that descriptions of one shape line up.
fn put_in_order(clause: &mut Clause) {
    match clause {
        Clause::Not(operand) => put_in_order(operand),
        Clause::All(operands) | Clause::Any(operands) => {
            operands.iter_mut().for_each(put_in_order);
            operands.sort_by_cached_key(|operand| {
                let mut blank = operand.clone();
                comparisons(&mut blank, &mut |side| side.constant = 0);
                (blank.is_compound(), blank.to_string())
            });
        }
        _ => {}
    }
}
