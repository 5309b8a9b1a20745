//! The part of the grammar below the connectives: sums, comparisons and congruences.

use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::formula::NodeId;

use super::{Parsed, Parser, Value};
use crate::formula::Relation;
use crate::formula::lexer::{FUNCTIONS, Symbol};
use crate::formula::number::{MAX_PIECES, Number};
use crate::formula::sum::Sum;

impl Parser<'_> {
    pub(super) fn comparison(&mut self) -> Parsed<Value> {
        let start = self.next;
        let value = self.sum()?;
        let test = match self.peek() {
            Symbol::Is | Symbol::Even | Symbol::Odd => Self::parity,
            Symbol::Mod => Self::remainder,
            Symbol::Relation(_) => Self::chain,
            _ => return Ok(value),
        };
        let left = self.as_number(value, start)?;
        test(self, left, start).map(Value::Condition)
    }

    /// `even`, `odd`, `is even` or `is not odd`.
    fn parity(&mut self, sum: Number, start: usize) -> Parsed<NodeId> {
        let negated = self.take(Symbol::Is) && self.take(Symbol::Not);
        let odd = self.take(Symbol::Odd);
        if !odd {
            self.expect(Symbol::Even, "`even` or `odd`")?;
        }
        self.leaves(&sum, u64::from(odd != negated), 2, start)
    }

    /// `mod 3 = 1`, as programmers write it.
    fn remainder(&mut self, sum: Number, start: usize) -> Parsed<NodeId> {
        let typed = &self.tokens[start..self.next];
        let mut depth = 0;
        let bare_sum = typed.iter().enumerate().any(|(index, token)| {
            depth += i32::from(token.symbol == Symbol::Open) - i32::from(token.symbol == Symbol::Close);
            index > 0 && depth == 0 && matches!(token.symbol, Symbol::Plus | Symbol::Minus)
        });
        if bare_sum {
            return Err(self
                .error_since(start, "it is unclear whether the remainder is of this sum or of its last term")
                .with_help("put the sum in parentheses, or write `FORM = K mod M`"));
        }
        let modulus = self.modulus()?;
        let negated = self.take(Symbol::Relation(Relation::Differs));
        if !negated {
            self.expect(Symbol::Relation(Relation::Equals), "`=` or `!=`")?;
        }
        let residue = self.number_in(0, modulus - 1, "a remainder")?;
        let atom = self.leaves(&sum, residue, modulus, start)?;
        Ok(if negated { self.builder.not(atom) } else { atom })
    }

    /// `<= n2 <= 5` or `= 1 mod 3`.
    fn chain(&mut self, mut left: Number, start: usize) -> Parsed<NodeId> {
        let mut links = Vec::new();
        while let Symbol::Relation(relation) = self.peek() {
            self.next += 1;
            let right_start = self.next;
            let right = self.sum()?;
            let right = self.as_number(right, right_start)?;
            links.push((left.plus(-1, &right).ok_or_else(|| self.too_large(start))?, relation));
            left = right;
        }
        let bracketed = self.peek_ahead(1) == Symbol::Mod && self.take(Symbol::Open);
        let modulus = if self.peek() == Symbol::Mod { Some(self.modulus()?) } else { None };
        if bracketed {
            self.expect(Symbol::Close, "`)`")?;
        }
        let mut conditions = Vec::new();
        for (difference, relation) in links {
            conditions.push(match (modulus, relation) {
                (None, _) => difference.compare(relation, &mut self.builder),
                (Some(modulus), Relation::Equals) => self.leaves(&difference, 0, modulus, start)?,
                (Some(modulus), Relation::Differs) => {
                    let congruent = self.leaves(&difference, 0, modulus, start)?;
                    self.builder.not(congruent)
                }
                _ => return Err(self.error_since(start, "`mod` goes only with `=` or `!=`")),
            });
        }
        Ok(self.builder.and(conditions))
    }

    fn leaves(&mut self, number: &Number, residue: u64, modulus: u64, start: usize) -> Parsed<NodeId> {
        number.leaves(residue, modulus, &mut self.builder).ok_or_else(|| self.too_large(start))
    }

    fn modulus(&mut self) -> Parsed<u64> {
        self.expect(Symbol::Mod, "`mod`")?;
        self.number_in(1, u64::MAX, "a modulus")
    }

    fn number_in(&mut self, least: u64, most: u64, what: &str) -> Parsed<u64> {
        let Symbol::Number(number) = self.peek() else { return Err(self.unexpected(what)) };
        self.next += 1;
        (u64::try_from(number).ok().filter(|number| (least..=most).contains(number)))
            .ok_or_else(|| self.error_since(self.next - 1, format!("{what} must be from {least} to {most}")))
    }

    fn sum(&mut self) -> Parsed<Value> {
        let start = self.next;
        let mut total = Number::Linear(Sum::default());
        loop {
            let sign = self.signs();
            let term_start = self.next;
            let term = self.product()?;
            let last = !matches!(self.peek(), Symbol::Plus | Symbol::Minus);
            if last && term_start == start {
                return Ok(term);
            }
            total = total.plus(sign, &self.as_number(term, term_start)?).ok_or_else(|| self.too_large(start))?;
            if last {
                return Ok(Value::Number(total));
            }
        }
    }

    /// Takes any run of `+` and `-`, and gives its sign.
    fn signs(&mut self) -> i128 {
        let mut sign = 1;
        while let symbol @ (Symbol::Plus | Symbol::Minus) = self.peek() {
            sign = if symbol == Symbol::Minus { -sign } else { sign };
            self.next += 1;
        }
        sign
    }

    fn product(&mut self) -> Parsed<Value> {
        let start = self.next;
        let mut value = self.primary()?;
        while self.at_implied_product() || self.peek() == Symbol::Times {
            let left = self.as_number(value, start)?;
            let sign = if self.take(Symbol::Times) { self.signs() } else { 1 };
            let right = self.primary()?;
            value = Value::Number(self.multiply(sign, left, right, start)?);
        }
        Ok(value)
    }

    fn multiply(&self, sign: i128, left: Number, right: Value, start: usize) -> Parsed<Number> {
        let right = self.as_number(right, start)?;
        let (factor, sum) = match (left.as_constant(), right.as_constant()) {
            (Some(factor), _) => (factor, right),
            (_, Some(factor)) => (factor, left),
            _ => return Err(self.error_since(start, "a product of two variables is not linear")),
        };
        sum.times(sign * factor).ok_or_else(|| self.too_large(start))
    }

    /// Whether the next token is the second half of `2 n6` or `2 (n2 - n6)`.
    fn at_implied_product(&self) -> bool {
        let token = &self.tokens[self.next];
        let factor = match token.symbol {
            Symbol::Name => self.names.knows(&self.text[token.span.clone()]) || !self.looks_like_a_connective(),
            Symbol::Open => self.peek_ahead(1) != Symbol::Mod,
            _ => false,
        };
        factor && !token.starts_line && matches!(self.tokens[self.next - 1].symbol, Symbol::Number(_))
    }

    /// Whether an operand follows the next token, as one does after a misspelt `and`.
    fn looks_like_a_connective(&self) -> bool {
        matches!(self.peek_ahead(1), Symbol::Name | Symbol::Number(_) | Symbol::Not)
    }

    fn primary(&mut self) -> Parsed<Value> {
        let symbol = self.peek();
        self.next += 1;
        match symbol {
            Symbol::Number(number) => Ok(Value::Number(Number::Linear(Sum::number(number)))),
            Symbol::True | Symbol::False => Ok(Value::Condition(self.builder.constant(symbol == Symbol::True))),
            Symbol::Cases => self.cases().map(Value::Condition),
            Symbol::If => self.conditional().map(Value::Condition),
            Symbol::Name => self.name(),
            Symbol::Open => {
                let value = self.disjunction()?;
                self.expect(Symbol::Close, "`)`").map(|_| value)
            }
            _ => {
                self.next -= 1;
                Err(self.unexpected("a variable, a number or a condition"))
            }
        }
    }

    fn name(&mut self) -> Parsed<Value> {
        let start = self.next - 1;
        let mut name = self.text[self.span_since(start)].to_owned();
        let opens = self.peek() == Symbol::Open && self.peek_ahead(1) != Symbol::Mod;
        let is_call = opens && !(self.tokens[self.next].starts_line && self.names.knows(&name));
        if let Some(function) = FUNCTIONS.into_iter().find(|function| is_call && name.eq_ignore_ascii_case(function)) {
            return self.call(function, start).map(Value::Number);
        }
        if name.eq_ignore_ascii_case("mult") && self.take(Symbol::Open) {
            name = format!("n{}", self.number_in(0, u64::MAX, "a heap size")?);
            self.expect(Symbol::Close, "`)`")?;
        }
        self.names.value(&name).map_err(|error| error.at(self.text, self.span_since(start)))
    }

    /// The parentheses after `min`, `max` or `abs`.
    fn call(&mut self, function: &str, start: usize) -> Parsed<Number> {
        self.expect(Symbol::Open, "`(`")?;
        let mut operands = vec![self.number()?];
        while self.take(Symbol::Comma) {
            operands.push(self.number()?);
        }
        self.expect(Symbol::Close, "`,` or `)`")?;
        match (function, &operands[..]) {
            ("abs", [only]) => operands.push(only.times(-1).ok_or_else(|| self.too_large(start))?),
            ("abs", _) => return Err(self.error_since(start, "`abs` takes one number")),
            (_, [_]) => return Err(self.error_since(start, format!("`{function}` takes two numbers or more"))),
            _ => {}
        }
        Number::extreme(function != "min", operands).ok_or_else(|| self.too_large(start))
    }

    pub(super) fn number(&mut self) -> Parsed<Number> {
        let start = self.next;
        let value = self.disjunction()?;
        self.as_number(value, start)
    }

    fn as_number(&self, value: Value, start: usize) -> Parsed<Number> {
        match value {
            Value::Number(sum) => Ok(sum),
            Value::Condition(_) => Err(self.error_since(start, "this is a condition, where a number is needed")),
        }
    }

    pub(super) fn too_large(&self, start: usize) -> InputError {
        let error =
            self.error_since(start, "this is past the limit of 2^63 - 1 for a coefficient, or 10^30 for a constant");
        let has_pieces = self
            .tokens
            .iter()
            .any(|token| FUNCTIONS.iter().any(|name| name.eq_ignore_ascii_case(&self.text[token.span.clone()])));
        let pieces =
            format!("this has more linear pieces than the limit of {MAX_PIECES}, or a number that is too large");
        if has_pieces {
            self.error_since(start, pieces).with_help("compare each `min`, `max` or `abs` apart")
        } else {
            error
        }
    }
}
