//! What the names in a formula stand for: variables, named forms and named conditions.

use hashbrown::HashMap;
use nimstrata_core::error::{Explain, InputError};

use super::{UnknownName, Value};
use crate::formula::lexer::{FUNCTIONS, KEYWORDS};
use crate::formula::number::Number;
use crate::formula::sum::Sum;
use crate::text::{excerpt, near_miss, one_of};

pub struct Names<'a> {
    variables: &'a [String],
    unknown: UnknownName<'a>,
    exact: HashMap<&'a str, Value>,
    /// The names with each loose spelling. One that is not exact counts only if it fits a single name.
    loose: HashMap<String, Vec<&'a str>>,
}

impl<'a> Names<'a> {
    pub fn new(variables: &'a [String], unknown: UnknownName<'a>) -> Self {
        let mut names = Self { variables, unknown, exact: HashMap::new(), loose: HashMap::new() };
        for (index, variable) in variables.iter().enumerate() {
            names.insert(variable, Value::Number(Number::Linear(Sum::variable(index))));
        }
        names
    }

    pub fn define(&mut self, name: &'a str, value: Value) -> Result<(), InputError> {
        if self.exact.contains_key(name) {
            return Err(
                InputError::new(format!("`{}` already has a meaning", excerpt(name))).with_help("choose another name")
            );
        }
        self.insert(name, value);
        Ok(())
    }

    pub fn knows(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    pub fn value(&self, name: &str) -> Result<Value, InputError> {
        self.find(name).cloned().ok_or_else(|| (self.unknown)(&loosely(name)).unwrap_or_else(|| self.explain(name)))
    }

    fn insert(&mut self, name: &'a str, value: Value) {
        self.exact.insert(name, value);
        self.loose.entry(loosely(name)).or_default().push(name);
    }

    fn find(&self, name: &str) -> Option<&Value> {
        self.exact.get(name).or_else(|| match self.loose.get(&loosely(name))?[..] {
            [only] => self.exact.get(only),
            _ => None,
        })
    }

    fn explain(&self, name: &str) -> InputError {
        let name = excerpt(name);
        let mut known: Vec<&str> = self.exact.keys().copied().collect();
        known.sort_unstable();
        known.extend(KEYWORDS.map(|(word, _)| word).into_iter().chain(FUNCTIONS).chain(["mult"]));
        let help = match near_miss(&name, known).filter(|_| name.len() > 2) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("use {}, or define it first with `let`", one_of(self.variables)),
        };
        InputError::new(format!("`{name}` is not a variable or a defined name")).with_help(help)
    }
}

/// `N_6`, `n_{6}` and `n₆` as `n6`.
fn loosely(name: &str) -> String {
    let plain = |character| match character {
        '_' | '{' | '}' => None,
        '₀'..='₉' => char::from_digit(character as u32 - '₀' as u32, 10),
        _ => Some(character),
    };
    name.to_lowercase().chars().filter_map(plain).collect()
}
