//! Reads formulas by recursive descent. This file holds definitions and connectives; `linear` holds what they join.
//!
//! A parenthesis may open a sum or a condition, so every rule returns a [`Value`] of either kind.

mod linear;
mod names;

use std::ops::Range;

use easy_ext::ext;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::formula::{Builder, Form, Formula, Linear, NodeId};

use self::names::Names;
use super::Relation;
use super::lexer::{self, Symbol, Token};
use super::number::Number;
use crate::text::{excerpt, near_miss};

const MAX_NESTING: usize = 256;
/// Unoptimised, a level of nesting takes some kilobytes of stack. Any thread has room for this many levels.
const SHALLOW_NESTING: usize = 32;
const STACK_BYTES: usize = 16 << 20;
const MAX_BYTES: usize = 64 << 20;

/// Explains a name that is not a variable, if the caller knows better than the parser.
pub type UnknownName<'a> = &'a (dyn Fn(&str) -> Option<InputError> + Sync);

type Parsed<T> = Result<T, InputError>;

#[ext(ParseFormula)]
pub impl Formula
where
    Self: Sized,
{
    /// Reads a formula over `variables`.
    fn parse(text: &str, variables: &[String]) -> Result<Self, InputError> {
        Self::parse_from(text, 0, variables, &|_| None)
    }

    /// Reads the formula that fills `text` from byte `start` on. Errors point into the whole text.
    fn parse_from(text: &str, start: usize, variables: &[String], unknown: UnknownName) -> Parsed<Self> {
        let mut parser = Parser::new(text, start, variables, unknown)?;
        let root = parser.with_room_to_nest(|parser| {
            parser.definitions()?;
            parser.condition()
        })?;
        parser.take(Symbol::Semicolon);
        parser.expect(Symbol::EndOfText, "`and`, `or` or the end of the formula")?;
        Ok(parser.builder.finish(root))
    }
}

#[ext(ParseForm)]
pub impl Form
where
    Self: Sized,
{
    /// Reads a linear form such as `n2 - 2 n6`, or the form of one comparison. A constant term is dropped.
    fn parse(text: &str, variables: &[String]) -> Result<Self, InputError> {
        let mut parser = Parser::new(text, 0, variables, &|_| None)?;
        let value = parser.with_room_to_nest(Parser::disjunction)?;
        parser.expect(Symbol::EndOfText, "`+`, `-` or the end of the form")?;
        let forms = match value {
            Value::Number(Number::Linear(sum)) => vec![sum.form()],
            Value::Number(Number::Extreme { .. }) => Vec::new(),
            Value::Condition(root) => parser.builder.finish(root).atoms().map(|atom| atom.form.clone()).collect(),
        };
        match <[Self; 1]>::try_from(forms) {
            Ok([form]) if !form.terms().is_empty() => Ok(form),
            _ => Err(parser.error_since(0, "this is not one linear form").with_help("a form looks like `n2 - 2 n6`")),
        }
    }
}

/// Reads a number such as `min(a, k) + 1` over `variables`, as linear expressions that each come with the condition
/// under which it is the value. Some condition always holds, and where several do their values agree.
pub fn parse_cases(text: &str, variables: &[String]) -> Result<Vec<(Formula, Linear)>, InputError> {
    let mut parser = Parser::new(text, 0, variables, &|_| None)?;
    let number = parser.with_room_to_nest(|parser| {
        parser.definitions()?;
        parser.number()
    })?;
    parser.expect(Symbol::EndOfText, "`+`, `-` or the end of the expression")?;
    let cases = number.cases(&mut parser.builder).ok_or_else(|| parser.too_large(0))?;
    let cases = cases.into_iter().map(|(applies, value)| (parser.builder.finish(applies), value.to_linear()));
    Ok(cases.filter(|(applies, _)| *applies != Formula::constant(false)).collect())
}

#[derive(Clone)]
enum Value {
    Number(Number),
    Condition(NodeId),
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    next: usize,
    depth: usize,
    names: Names<'a>,
    builder: Builder,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, start: usize, variables: &'a [String], unknown: UnknownName<'a>) -> Parsed<Self> {
        if text.len() > MAX_BYTES {
            return Err(InputError::new(format!("the formula is longer than the limit of {} MiB", MAX_BYTES >> 20)));
        }
        let (tokens, names) = (lexer::tokens(text, start)?, Names::new(variables, unknown));
        Ok(Self { text, tokens, next: 0, depth: 0, names, builder: Builder::default() })
    }

    /// Applies `rule`, on a stack of its own if the text could nest too deeply for the caller's.
    fn with_room_to_nest<T: Send>(&mut self, rule: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let openings =
            self.tokens.iter().filter(|token| matches!(token.symbol, Symbol::Open | Symbol::Cases | Symbol::If));
        if openings.count() <= SHALLOW_NESTING {
            return rule(self);
        }
        std::thread::scope(|scope| {
            let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || rule(self));
            let worker = worker.map_err(|cause| InputError::new(format!("cannot read the formula: {cause}")))?;
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn definitions(&mut self) -> Parsed<()> {
        while self.take(Symbol::Let) {
            self.definition()?;
        }
        Ok(())
    }

    fn definition(&mut self) -> Parsed<()> {
        let span = self.expect(Symbol::Name, "a name")?;
        self.expect(Symbol::Relation(Relation::Equals), "`=`")?;
        let value = self.disjunction()?;
        if !self.take(Symbol::Semicolon) && self.peek() != Symbol::Let && !self.tokens[self.next].starts_line {
            return Err(self.unexpected("`;` after the definition"));
        }
        self.names.define(&self.text[span.clone()], value).map_err(|error| error.at(self.text, span))
    }

    fn condition(&mut self) -> Parsed<NodeId> {
        let start = self.next;
        let value = self.disjunction()?;
        self.as_condition(value, start)
    }

    fn disjunction(&mut self) -> Parsed<Value> {
        if self.depth > MAX_NESTING {
            let message = format!("the formula is nested deeper than the limit of {MAX_NESTING}");
            return Err(self.error_since(self.next - 1, message).with_help("name inner conditions with `let`"));
        }
        self.depth += 1;
        let value = self.junction(Symbol::Or);
        self.depth -= 1;
        value
    }

    /// Operands joined by `connective`, where `and` binds more tightly than `or`.
    fn junction(&mut self, connective: Symbol) -> Parsed<Value> {
        let mut operands = Vec::new();
        loop {
            let start = self.next;
            let operand = if connective == Symbol::Or { self.junction(Symbol::And) } else { self.negation() }?;
            if operands.is_empty() && self.peek() != connective {
                return Ok(operand);
            }
            operands.push(self.as_condition(operand, start)?);
            if !self.take(connective) {
                let builder = &mut self.builder;
                let joined = if connective == Symbol::Or { builder.or(operands) } else { builder.and(operands) };
                return Ok(Value::Condition(joined));
            }
        }
    }

    fn negation(&mut self) -> Parsed<Value> {
        let nots = std::iter::from_fn(|| self.take(Symbol::Not).then_some(())).count();
        let start = self.next;
        let value = self.comparison()?;
        if nots == 0 {
            return Ok(value);
        }
        let operand = self.as_condition(value, start)?;
        Ok(Value::Condition(if nots % 2 == 1 { self.builder.not(operand) } else { operand }))
    }

    /// What follows `cases`: `when A then B … else C end`.
    fn cases(&mut self) -> Parsed<NodeId> {
        self.expect(Symbol::When, "`when`")?;
        let mut arms = vec![self.arm()?];
        while self.take(Symbol::When) {
            arms.push(self.arm()?);
        }
        self.expect(Symbol::Else, "`when` or `else`")?;
        let otherwise = self.condition()?;
        self.expect(Symbol::End, "`end`")?;
        Ok(arms.into_iter().rfold(otherwise, |rest, (guard, value)| self.builder.branch(guard, value, rest)))
    }

    /// What follows `if`: `A then B else C`.
    fn conditional(&mut self) -> Parsed<NodeId> {
        let (guard, value) = self.arm()?;
        self.expect(Symbol::Else, "`else`")?;
        let otherwise = self.condition()?;
        Ok(self.builder.branch(guard, value, otherwise))
    }

    fn arm(&mut self) -> Parsed<(NodeId, NodeId)> {
        let guard = self.condition()?;
        self.expect(Symbol::Then, "`then`")?;
        Ok((guard, self.condition()?))
    }

    fn as_condition(&self, value: Value, start: usize) -> Parsed<NodeId> {
        match value {
            Value::Condition(id) => Ok(id),
            Value::Number(_) if self.peek() == Symbol::Name => Err(self.unexpected("a comparison, `even` or `odd`")),
            Value::Number(_) => Err(self
                .error_since(start, "this is a number, where a condition is needed")
                .with_help("compare it, as in `… >= 2`, or follow it by `even` or `odd`")),
        }
    }

    fn peek(&self) -> Symbol {
        self.peek_ahead(0)
    }

    fn peek_ahead(&self, distance: usize) -> Symbol {
        self.tokens.get(self.next + distance).map_or(Symbol::EndOfText, |token| token.symbol)
    }

    fn take(&mut self, symbol: Symbol) -> bool {
        let found = self.peek() == symbol;
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, symbol: Symbol, wanted: &str) -> Parsed<Range<usize>> {
        if self.take(symbol) { Ok(self.tokens[self.next - 1].span.clone()) } else { Err(self.unexpected(wanted)) }
    }

    fn unexpected(&self, wanted: &str) -> InputError {
        let span = self.tokens[self.next].span.clone();
        let found = &self.text[span.clone()];
        let error = match self.peek() {
            Symbol::EndOfText if self.next == 0 => InputError::new("the formula is empty"),
            Symbol::EndOfText => InputError::new(format!("the formula ends where {wanted} should follow")),
            _ => InputError::new(format!("expected {wanted}, but found `{}`", excerpt(found))),
        };
        let misspelt = self.peek() == Symbol::Name && !self.names.knows(found);
        match near_miss(found, lexer::KEYWORDS.map(|(word, _)| word)).filter(|_| misspelt) {
            Some(word) => error.with_help(format!("did you mean `{word}`?")),
            None if self.peek() == Symbol::Comma => error.with_help("join conditions with `and` or `or`"),
            None => error,
        }
        .at(self.text, span)
    }

    /// An error that points at the tokens from `start` to the last one taken.
    fn error_since(&self, start: usize, message: impl Into<String>) -> InputError {
        InputError::new(message).at(self.text, self.span_since(start))
    }

    fn span_since(&self, start: usize) -> Range<usize> {
        self.tokens[start].span.start..self.tokens[self.next.max(start + 1) - 1].span.end
    }
}
