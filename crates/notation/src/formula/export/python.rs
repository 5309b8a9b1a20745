//! A formula as Python statements. Shared conditions become assignments, so nothing recurses or nests deeply.

use easy_ext::ext;
use itertools::Itertools;
use nimstrata_core::formula::Formula;

use crate::formula::{Clause, Outlined, Relation, Side, Statement};

const WIDTH: usize = 100;

/// Python's keywords that a variable could be called, and the names that exported code needs, also under Sage.
const RESERVED: &str = "False None True as assert async await break class continue def del elif except finally for from \
    global if import in is lambda nonlocal pass raise return try while with yield Integer ValueError is_p is_p_proved winning_move";

/// The names that `variables` have in Python.
pub fn python_names(variables: &[String]) -> Vec<String> {
    super::avoiding(&RESERVED.split(' ').collect_vec(), variables)
}

#[ext(ToPython)]
pub impl Formula {
    /// Assignments, then the formula's value between `before` and `after`: `return `, or `if ` and `:`.
    fn to_python(&self, variables: &[String], indent: usize, before: &str, after: &str) -> String {
        let outline = self.outline(&python_names(variables));
        let line = |lead: &str, value: String| format!("{:indent$}{lead}{value}", "");
        let forms = outline.forms.iter().map(|(name, form)| line(&format!("{name} = "), side(form)));
        let conditions = (outline.conditions.iter())
            .map(|(name, condition)| line(&format!("{name} = "), expression(condition, indent, false)));
        let value = line(before, expression(&outline.body, indent, false) + after);
        forms.chain(conditions).chain([value]).map(|line| line + "\n").collect()
    }
}

/// The clause on one line if it is short, and in parentheses over several lines otherwise.
fn expression(clause: &Clause, indent: usize, is_operand: bool) -> String {
    let operand = |clause| expression(clause, indent + 4, true);
    let joined = |word: &str, operands: &[Clause]| {
        let lead = |index| if index == 0 { "" } else { word };
        let operands = operands.iter().map(|clause| expression(clause, indent + 4, true));
        operands.enumerate().map(|(index, text)| format!("{}{text}", lead(index))).collect_vec()
    };
    let pieces = match clause {
        Clause::Constant(value) => return if *value { "True" } else { "False" }.to_owned(),
        Clause::Named(name) => return name.clone(),
        Clause::Statement(written) => return statement(written),
        Clause::Not(negated) => return format!("not {}", expression(negated, indent, true)),
        Clause::All(operands) => joined("and ", operands),
        Clause::Any(operands) => joined("or ", operands),
        Clause::Cases { arms, otherwise } => {
            let arms = arms.iter().map(|(guard, value)| format!("{} if {} else", operand(value), operand(guard)));
            arms.chain([operand(otherwise)]).collect()
        }
    };
    match pieces.join(" ") {
        flat if flat.contains('\n') || indent + flat.len() + 10 > WIDTH => {
            let lines = pieces.iter().map(|piece| format!("{:indent$}    {piece}\n", "")).join("");
            format!("(\n{lines}{:indent$})", "")
        }
        flat if is_operand => format!("({flat})"),
        flat => flat,
    }
}

fn statement(written: &Statement) -> String {
    let remainder = |sum: &Side, modulus: u64| match sum.terms[..] {
        [(1, _)] => format!("{} % {modulus}", side(sum)),
        _ => format!("({}) % {modulus}", side(sum)),
    };
    match written {
        Statement::Comparison { left, relation: Relation::Equals, right } => {
            format!("{} == {}", side(left), side(right))
        }
        Statement::Comparison { left, relation, right } => {
            format!("{} {} {}", side(left), relation.sign(), side(right))
        }
        Statement::Parity { side, odd } => format!("{} == {}", remainder(side, 2), u8::from(*odd)),
        Statement::Congruence { side, residue, modulus, holds } => {
            format!("{} {} {residue}", remainder(side, *modulus), if *holds { "==" } else { "!=" })
        }
    }
}

fn side(sum: &Side) -> String {
    sum.write(" * ", str::to_owned)
}
