//! Reads formulas in the one spelling that nimstrata writes.

use std::collections::HashMap;

use dashu_int::IBig;
use nimstrata_core::formula::{Builder, Formula, Linear, NodeId, Test};

use crate::Fallible;

const DEEPEST: usize = 256;
const MOST_DIGITS: usize = 40;

/// Reads definitions and then a condition.
pub fn parse_formula(text: &str, variables: &[String]) -> Fallible<Formula> {
    let mut parser = Parser::new(text, variables)?;
    while parser.take("let") {
        parser.definition()?;
    }
    let root = parser.joined("or", 0)?;
    parser.expect("").map(|()| parser.builder.finish(root))
}

/// Reads a sum such as `a - 2 k + 1`.
pub fn parse_sum(text: &str, variables: &[String]) -> Fallible<Linear> {
    let mut parser = Parser::new(text, variables)?;
    let sum = parser.sum()?;
    parser.expect("").map(|()| sum)
}

struct Parser<'a> {
    /// The words and signs that are left, the next one last.
    words: Vec<&'a str>,
    sums: HashMap<&'a str, Linear>,
    conditions: HashMap<&'a str, NodeId>,
    builder: Builder,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, variables: &'a [String]) -> Fallible<Self> {
        let (mut words, mut rest) = (Vec::new(), text.trim_start());
        while let Some(first) = rest.chars().next() {
            let length = match rest.find(|sign: char| !sign.is_alphanumeric() && sign != '_') {
                Some(0) if "<>!".contains(first) && rest[1..].starts_with('=') => 2,
                Some(0) => first.len_utf8(),
                end => end.unwrap_or(rest.len()),
            };
            words.push(&rest[..length]);
            rest = rest[length..].trim_start();
        }
        words.reverse();
        let mut parser = Self { words, sums: HashMap::new(), conditions: HashMap::new(), builder: Builder::default() };
        for (index, name) in variables.iter().enumerate() {
            parser.sums.insert(parser.unused(name)?, Linear::variable(index));
        }
        Ok(parser)
    }

    fn unused(&self, name: &'a str) -> Fallible<&'a str> {
        let keywords = "let and or not true false even odd mod cases when if then else otherwise end is";
        let is_taken = self.sums.contains_key(name) || self.conditions.contains_key(name);
        let is_name = name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|sign| sign.is_ascii_alphanumeric() || sign == '_');
        if is_name && !is_taken && !keywords.split(' ').any(|word| word.eq_ignore_ascii_case(name)) {
            return Ok(name);
        }
        Err(format!("`{}` cannot be a new name", name.escape_debug()).into())
    }

    fn definition(&mut self) -> Fallible<()> {
        let name = self.words.pop().unwrap_or_default();
        let name = self.unused(name)?;
        self.expect("=")?;
        let mut ahead = self.words.iter().rev().take_while(|&&word| word != ";");
        if ahead.all(|word| matches!(*word, "+" | "-") || self.sums.contains_key(word) || number(word).is_some()) {
            let sum = self.sum()?;
            self.sums.insert(name, sum);
        } else {
            let condition = self.joined("or", 0)?;
            self.conditions.insert(name, condition);
        }
        self.expect(";")
    }

    /// Operands joined by `connective`, where `and` binds more tightly than `or`.
    fn joined(&mut self, connective: &str, depth: usize) -> Fallible<NodeId> {
        let mut operands = Vec::new();
        while operands.is_empty() || self.take(connective) {
            operands.push(if connective == "or" { self.joined("and", depth) } else { self.operand(depth + 1) }?);
        }
        Ok(if connective == "or" { self.builder.or(operands) } else { self.builder.and(operands) })
    }

    fn operand(&mut self, depth: usize) -> Fallible<NodeId> {
        if depth > DEEPEST {
            return Err(format!("the formula is nested deeper than the limit of {DEEPEST}").into());
        }
        match self.words.pop().unwrap_or_default() {
            word @ ("true" | "false") => Ok(self.builder.constant(word == "true")),
            "not" => self.operand(depth + 1).map(|operand| self.builder.not(operand)),
            "(" => self.joined("or", depth).and_then(|inner| self.expect(")").map(|()| inner)),
            "cases" => {
                let mut arms = Vec::new();
                while self.take("when") {
                    let guard = self.joined("or", depth)?;
                    self.expect("then")?;
                    arms.push((guard, self.joined("or", depth)?));
                }
                self.expect("else")?;
                let otherwise = self.joined("or", depth)?;
                self.expect("end")?;
                Ok(arms.into_iter().rfold(otherwise, |rest, (guard, value)| self.builder.branch(guard, value, rest)))
            }
            name if self.conditions.contains_key(name) => Ok(self.conditions[name]),
            word => {
                self.words.push(word);
                self.atom()
            }
        }
    }

    fn atom(&mut self) -> Fallible<NodeId> {
        let (mut value, relation) = (self.sum()?, self.peek());
        let mut test = match relation {
            "even" | "odd" => Test::Congruent { residue: (relation == "odd").into(), modulus: 2 },
            ">=" | "<" => Test::AtLeast(0),
            "<=" | ">" => Test::AtMost(0),
            "=" | "!=" => Test::Equals(0),
            _ => return self.unexpected("a comparison"),
        };
        self.words.pop();
        if !matches!(test, Test::Congruent { .. }) {
            value = value.plus_times(-1, &self.sum()?);
        }
        if test == Test::Equals(0) && self.take("mod") {
            test = Test::Congruent { residue: 0, modulus: self.words.pop().unwrap_or_default().parse()? };
        }
        let atom = self.builder.compare(&value, test).ok_or("a number in the formula is out of range")?;
        Ok(if matches!(relation, "<" | ">" | "!=") { self.builder.not(atom) } else { atom })
    }

    fn sum(&mut self) -> Fallible<Linear> {
        let (mut sum, mut sign) = (Linear::default(), if self.take("-") { -1 } else { 1 });
        loop {
            let factor = number(self.peek()).inspect(|_| _ = self.words.pop());
            let named = self.sums.get(self.peek()).cloned().inspect(|_| _ = self.words.pop());
            if factor.is_none() && named.is_none() {
                return self.unexpected("a number or a variable");
            }
            sum = sum.plus_times(sign * factor.unwrap_or(IBig::ONE), &named.unwrap_or(Linear::number(1)));
            sign = match () {
                () if self.take("+") => 1,
                () if self.take("-") => -1,
                () => return Ok(sum),
            };
        }
    }

    /// The next word, which is empty at the end.
    fn peek(&self) -> &'a str {
        self.words.last().unwrap_or(&"")
    }

    fn take(&mut self, word: &str) -> bool {
        self.words.pop_if(|next| *next == word).is_some()
    }

    fn expect(&mut self, word: &str) -> Fallible<()> {
        match word {
            "" if self.words.is_empty() => Ok(()),
            "" => self.unexpected("the end of the formula"),
            _ if self.take(word) => Ok(()),
            _ => self.unexpected(&format!("`{word}`")),
        }
    }

    fn unexpected<T>(&self, wanted: &str) -> Fallible<T> {
        let found = self.peek().escape_debug();
        Err(format!("expected {wanted}, but found `{found}`; only the spelling of `nimstrata show` is read here")
            .into())
    }
}

fn number(word: &str) -> Option<IBig> {
    (word.len() <= MOST_DIGITS && word.bytes().all(|byte| byte.is_ascii_digit())).then(|| word.parse().ok())?
}
