//! A formula as LaTeX: indented lines of prose and inline mathematics, which break across lines and pages at any size.

use easy_ext::ext;
use itertools::Itertools;
use nimstrata_core::formula::Formula;

use crate::formula::{Clause, Outlined, Relation, Side, Statement};
use crate::text::one_line;

/// The definition that [`Formula::to_latex`] relies on, beside the package amsmath.
pub const LATEX_PREAMBLE: &str = r"% One line of a description, indented by #1 steps.
\newcommand{\regionline}[2]{{\par\raggedright\leftskip=\dimexpr 1.5em*#1\relax\noindent\hangindent=3em #2\par}}
";

/// A clause whose plain text is longer than this is set as a list.
const WIDTH: usize = 64;

#[ext(ToLatex)]
pub impl Formula {
    /// Lines that complete the words "… exactly when", followed by the definitions that they use.
    fn to_latex(&self, variables: &[String]) -> String {
        let outline = self.outline(variables);
        let mut lines = String::new();
        block(&mut lines, 1, "", &outline.body);
        if !outline.forms.is_empty() || !outline.conditions.is_empty() {
            lines += "\\smallskip\n";
            line(&mut lines, 0, "where");
        }
        for (name, form) in &outline.forms {
            line(&mut lines, 1, &format!("${} = {}$", latex_name(name), side(form)));
        }
        for (name, condition) in outline.conditions.iter().rev() {
            block(&mut lines, 1, &format!("${}$ means ", latex_name(name)), condition);
        }
        lines
    }
}

fn line(lines: &mut String, depth: usize, text: &str) {
    *lines += &format!("\\regionline{{{depth}}}{{{text}}}\n");
}

fn block(lines: &mut String, depth: usize, lead: &str, clause: &Clause) {
    if is_short(clause) {
        return line(lines, depth, &format!("{lead}{}", inline(clause)));
    }
    let (negated, inner) = if let Clause::Not(inner) = clause { (true, &**inner) } else { (false, clause) };
    let heading = match (inner, negated) {
        (Clause::All(_), false) => "all of these hold:",
        (Clause::All(_), true) => "not all of these hold:",
        (Clause::Any(_), false) => "at least one of these holds:",
        (Clause::Any(_), true) => "none of these holds:",
        (_, false) => "the first case that applies holds:",
        (_, true) => "the first case that applies fails:",
    };
    line(lines, depth, &format!("{lead}{heading}"));
    let Clause::Cases { arms, otherwise } = inner else {
        return inner.parts().into_iter().for_each(|part| block(lines, depth + 1, "$\\bullet$ ", part));
    };
    for (guard, value) in arms {
        if is_short(guard) {
            block(lines, depth + 1, &format!("\\textbf{{if}} {} \\textbf{{then}} ", inline(guard)), value);
        } else {
            block(lines, depth + 1, "\\textbf{if} ", guard);
            block(lines, depth + 1, "\\textbf{then} ", value);
        }
    }
    block(lines, depth + 1, "\\textbf{otherwise} ", otherwise);
}

fn is_short(clause: &Clause) -> bool {
    match clause {
        Clause::Not(operand) => is_short(operand),
        _ => !clause.is_compound() || !clause.has_cases() && clause.to_string().len() <= WIDTH,
    }
}

/// A short clause, which has no cases.
fn inline(clause: &Clause) -> String {
    let bracketed = |part: &Clause| if part.is_compound() { format!("({})", inline(part)) } else { inline(part) };
    match clause {
        Clause::Constant(value) => value.to_string(),
        Clause::Named(name) => format!("${}$", latex_name(name)),
        Clause::Statement(written) => statement(written),
        Clause::Not(operand) if matches!(**operand, Clause::Named(_)) => format!("not {}", inline(operand)),
        Clause::Not(operand) => format!("not ({})", inline(operand)),
        Clause::All(operands) => operands.iter().map(bracketed).join(" and "),
        _ => clause.parts().into_iter().map(bracketed).join(" or "),
    }
}

fn statement(written: &Statement) -> String {
    match written {
        Statement::Comparison { left, relation, right } => {
            let sign = match relation {
                Relation::AtMost => "\\le",
                Relation::AtLeast => "\\ge",
                Relation::Differs => "\\ne",
                plain => plain.sign(),
            };
            format!("${} {sign} {}$", side(left), side(right))
        }
        Statement::Parity { side: sum, odd } => format!("${}$ is {}", side(sum), if *odd { "odd" } else { "even" }),
        Statement::Congruence { side: sum, residue, modulus, holds } => {
            format!("${} {}\\equiv {residue} \\pmod{{{modulus}}}$", side(sum), if *holds { "" } else { "\\not" })
        }
    }
}

fn side(sum: &Side) -> String {
    sum.write("\\,", latex_name)
}

/// The name of a variable in math mode: `n12` as `n_{12}`, and a word in italics.
pub fn latex_name(name: &str) -> String {
    let stem = name.trim_end_matches(|sign: char| sign.is_ascii_digit());
    let head = match stem.len() {
        1 => stem.to_owned(),
        _ if stem.is_ascii() => format!("\\mathit{{{}}}", stem.replace('_', "\\_")),
        _ => format!("\\textit{{{}}}", latex_text(stem)),
    };
    if stem == name { head } else { format!("{head}_{{{}}}", &name[stem.len()..]) }
}

/// Anyone's text as LaTeX that prints it. A character that pdflatex's own fonts lack is shown by its code.
pub fn latex_text(text: &str) -> String {
    const LONGEST: usize = 2000;
    let escape = |sign: char| match sign {
        '\\' => "\\textbackslash{}".to_owned(),
        '{' | '}' | '&' | '#' | '_' | '%' => format!("\\{sign}"),
        '$' => "\\ensuremath{\\$}".to_owned(),
        '^' | '~' => format!("\\{sign}{{}}"),
        '<' | '>' | '|' => format!("\\ensuremath{{{sign}}}"),
        '"' => "\\texttt{\\char34}".to_owned(),
        '[' | ']' | '`' => format!("{{{sign}}}"),
        '≤' => "\\ensuremath{\\le}".to_owned(),
        '≥' => "\\ensuremath{\\ge}".to_owned(),
        '−' => "\\ensuremath{-}".to_owned(),
        ' '..='~' | '–' | '—' | '‘' | '’' | '“' | '”' | '…' => sign.to_string(),
        'À'..='ÿ' if !"ÐðÞþ×÷".contains(sign) => sign.to_string(),
        _ => format!("(U+{:04X})", u32::from(sign)),
    };
    let text = one_line(text).replace("<=", "≤").replace(">=", "≥");
    text.chars().take(LONGEST).chain(text.chars().nth(LONGEST).map(|_| '…')).map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(latex_text("\\input{x}\n50% è 中"), r"\textbackslash{}input\{x\} 50\% è (U+4E2D)");
        assert_eq!(["n12", "at", "a_b2"].map(latex_name), ["n_{12}", r"\mathit{at}", r"\mathit{a\_b}_{2}"]);
    }
}
