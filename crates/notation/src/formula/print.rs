//! Prints formulas in the language that the parser reads. Line breaks carry no meaning in what is printed.

use std::fmt;

use easy_ext::ext;
use itertools::Itertools;
use nimstrata_core::formula::Formula;

use super::{Clause, Outline};
use crate::formula::Outlined;

const WIDTH: usize = 100;

#[ext(ShowFormula)]
pub impl Formula {
    /// The formula as text that [`Formula::parse`] reads back node for node, with definitions and cases when it is big.
    fn show(&self, variables: &[String]) -> String {
        self.outline(variables).to_string()
    }

    /// The same text on one line.
    fn show_inline(&self, variables: &[String]) -> String {
        self.show(variables).split_whitespace().join(" ")
    }
}

impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut page = Page::default();
        for (name, side) in &self.forms {
            page.line(0, &format!("let {name} = {side};"));
        }
        for (name, clause) in &self.conditions {
            page.hang(0, &format!("let {name} = "), clause, ";");
        }
        if !page.text.is_empty() {
            page.text.push('\n');
        }
        page.block(0, &self.body, "");
        f.write_str(page.text.trim_end())
    }
}

/// The clause on one line.
impl fmt::Display for Clause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(value) => write!(f, "{value}"),
            Self::Named(name) => f.write_str(name),
            Self::Statement(statement) => write!(f, "{statement}"),
            Self::Not(operand) if matches!(**operand, Self::Named(_)) => write!(f, "not {operand}"),
            Self::Not(operand) => write!(f, "not ({operand})"),
            Self::All(operands) => f.write_str(&operands.iter().map(bracketed).join(" and ")),
            Self::Any(operands) => f.write_str(&operands.iter().map(bracketed).join(" or ")),
            Self::Cases { arms, otherwise } => {
                let arms = arms.iter().map(|(guard, value)| format!("when {guard} then {value}")).join(" ");
                write!(f, "cases {arms} else {otherwise} end")
            }
        }
    }
}

impl Clause {
    /// Whether the clause needs parentheses as the operand of a connective.
    pub fn is_compound(&self) -> bool {
        matches!(self, Self::All(_) | Self::Any(_) | Self::Cases { .. })
    }

    pub fn has_cases(&self) -> bool {
        match self {
            Self::Cases { .. } => true,
            Self::Not(operand) => operand.has_cases(),
            Self::All(operands) | Self::Any(operands) => operands.iter().any(Self::has_cases),
            _ => false,
        }
    }
}

fn bracketed(clause: &Clause) -> String {
    if clause.is_compound() { format!("({clause})") } else { clause.to_string() }
}

/// The clause on one line, if it reads well there and takes at most `room`.
fn short(clause: &Clause, room: usize) -> Option<String> {
    (!clause.has_cases()).then(|| clause.to_string()).filter(|text| text.len() <= room)
}

#[derive(Default)]
struct Page {
    text: String,
}

impl Page {
    /// Writes `clause` and then `suffix`, from the start of a line.
    fn block(&mut self, indent: usize, clause: &Clause, suffix: &str) {
        match (short(clause, WIDTH - indent), clause) {
            (Some(text), _) => self.line(indent, &(text + suffix)),
            (_, Clause::All(operands)) => self.junction(indent, "and ", operands, suffix),
            (_, Clause::Any(operands)) => self.junction(indent, "or ", operands, suffix),
            (_, Clause::Not(_)) => self.operand(indent, "", clause, suffix),
            (_, Clause::Cases { arms, otherwise }) => {
                self.line(indent, "cases");
                for (guard, value) in arms {
                    if let Some(guard) = short(guard, WIDTH.saturating_sub(indent + 12)) {
                        self.hang(indent + 2, &format!("when {guard} then "), value, "");
                    } else {
                        self.hang(indent + 2, "when ", guard, "");
                        self.hang(indent + 2, "then ", value, "");
                    }
                }
                self.hang(indent + 2, "else ", otherwise, "");
                self.line(indent, &format!("end{suffix}"));
            }
            _ => self.line(indent, &format!("{clause}{suffix}")),
        }
    }

    /// Writes `clause` after `lead` if it fits there, and indented below it otherwise.
    fn hang(&mut self, indent: usize, lead: &str, clause: &Clause, suffix: &str) {
        if let Some(text) = short(clause, WIDTH.saturating_sub(indent + lead.len() + suffix.len())) {
            return self.line(indent, &format!("{lead}{text}{suffix}"));
        }
        self.line(indent, lead.trim_end());
        self.block(indent + 2, clause, suffix);
    }

    fn junction(&mut self, indent: usize, connective: &str, operands: &[Clause], suffix: &str) {
        for (index, operand) in operands.iter().enumerate() {
            let lead = if index == 0 { "" } else { connective };
            self.operand(indent, lead, operand, if index + 1 == operands.len() { suffix } else { "" });
        }
    }

    fn operand(&mut self, indent: usize, lead: &str, clause: &Clause, suffix: &str) {
        if let Clause::Not(operand) = clause
            && operand.is_compound()
        {
            return self.operand(indent, &format!("{lead}not "), operand, suffix);
        }
        if !clause.is_compound() || short(clause, WIDTH.saturating_sub(indent + lead.len() + 2)).is_some() {
            return self.line(indent, &format!("{lead}{}{suffix}", bracketed(clause)));
        }
        self.line(indent, &format!("{lead}("));
        self.block(indent + 2, clause, "");
        self.line(indent, &format!("){suffix}"));
    }

    /// Writes a line, breaking a long sum before a sign.
    fn line(&mut self, indent: usize, text: &str) {
        self.text += &" ".repeat(indent);
        let mut column = indent;
        for word in text.split_inclusive(' ') {
            if column + 10 > WIDTH && indent + text.len() > WIDTH + 1 && matches!(word, "+ " | "- ") {
                column = indent + 4;
                self.text.pop();
                self.text += &format!("\n{:column$}", "");
            }
            self.text += word;
            column += word.len();
        }
        self.text.push('\n');
    }
}
