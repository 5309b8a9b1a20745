//! A TOML value that knows its place, read leniently: keys in any case, and `3.0` or `"3"` for 3.

use std::fmt::Display;
use std::ops::RangeInclusive;

use nimstrata_core::error::{Explain, InputError};
use nimstrata_notation::text::{excerpt, integer, near_miss, one_of};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub source: &'a str,
    pub value: &'a Spanned<DeValue<'a>>,
}

/// One `key = value` of a table.
pub struct Entry<'a> {
    /// In lower case, with underscores for hyphens and spaces.
    pub key: String,
    pub value: Value<'a>,
    key_span: std::ops::Range<usize>,
}

impl<'a> Value<'a> {
    /// The table that `source` is as a whole. Errors call it `what`.
    pub fn document(source: &'a str, what: &str) -> Result<Spanned<DeValue<'a>>, InputError> {
        let table = DeTable::parse(source).map_err(|error| {
            InputError::new(format!("{what} is not valid TOML: {}", error.message().trim()))
                .at(source, error.span().unwrap_or(0..0))
                .with_help("each line is `key = value`, with text in quotes and commas in lists; comments start with #")
        })?;
        Ok(Spanned::new(0..0, DeValue::Table(table.into_inner())))
    }

    /// Takes this as the version of a file of some `kind`, and refuses one past `newest`.
    pub fn refuse_newer(self, kind: &str, newest: u32) -> Result<(), InputError> {
        if self.number("the version", 1..=u32::MAX)? <= newest {
            return Ok(());
        }
        let message = format!("this {kind} is newer than version {newest}, the last that this program reads");
        Err(self.error(message).with_help("upgrade nimstrata"))
    }

    pub fn is_integer(self) -> bool {
        matches!(self.value.get_ref(), DeValue::Integer(_))
    }

    pub fn truth(self, what: &str) -> Result<bool, InputError> {
        match self.source[self.value.span()].trim_matches(['"', '\'']).to_lowercase().as_str() {
            "true" | "yes" | "1" => Ok(true),
            "false" | "no" | "0" => Ok(false),
            _ => Err(self.error(format!("{what} must be true or false"))),
        }
    }

    pub fn error(self, message: impl Into<String>) -> InputError {
        self.locate(InputError::new(message))
    }

    pub fn locate(self, error: InputError) -> InputError {
        error.at(self.source, self.value.span())
    }

    /// A string, or a number as it was typed, so that an unquoted `0.07` keeps its digits.
    pub fn text(self) -> Result<&'a str, InputError> {
        match self.value.get_ref() {
            DeValue::String(text) => Ok(text),
            DeValue::Integer(_) | DeValue::Float(_) => Ok(&self.source[self.value.span()]),
            _ => Err(self.error("expected text in quotes")),
        }
    }

    /// Reads the text with `parse`. An error points at its own place inside the quotes, unless the text has escapes.
    pub fn parsed<T>(self, parse: impl FnOnce(&str) -> Result<T, InputError>) -> Result<T, InputError> {
        let (text, span) = (self.text()?, self.value.span());
        parse(text).map_err(|error| {
            match (error.place().map(|place| place.span.clone()), self.source[span.clone()].find(text)) {
                (Some(inner), Some(start)) => {
                    error.at(self.source, span.start + start + inner.start..span.start + start + inner.end)
                }
                _ => self.locate(error),
            }
        })
    }

    pub fn number<T>(self, what: &str, range: RangeInclusive<T>) -> Result<T, InputError>
    where
        T: TryFrom<i128> + PartialOrd + Display,
    {
        let number = self.text().ok().and_then(|text| T::try_from(integer(&text.replace('_', ""))?).ok());
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            self.error(format!("{what} must be a whole number from {} to {}", range.start(), range.end()))
        })
    }

    pub fn list(self, what: &str) -> Result<Vec<Self>, InputError> {
        match self.value.get_ref() {
            DeValue::Array(items) => Ok(items.iter().map(|value| Self { value, ..self }).collect()),
            _ => Err(self.error(format!("expected {what}, in square brackets"))),
        }
    }

    pub fn numbers<T>(self, what: &str, range: RangeInclusive<T>) -> Result<Vec<T>, InputError>
    where
        T: TryFrom<i128> + PartialOrd + Display + Clone,
    {
        self.list("a list of numbers")?.into_iter().map(|item| item.number(what, range.clone())).collect()
    }

    /// The entries of a table, in the order of the file.
    pub fn entries(self, what: &str) -> Result<Vec<Entry<'a>>, InputError> {
        let DeValue::Table(table) = self.value.get_ref() else { return Err(self.error(format!("expected {what}"))) };
        let entry = |(key, value): (&Spanned<std::borrow::Cow<str>>, _)| Entry {
            key: key.get_ref().trim().to_lowercase().replace(['-', ' '], "_"),
            value: Self { value, ..self },
            key_span: key.span(),
        };
        let mut entries: Vec<_> = table.iter().map(entry).collect();
        entries.sort_by_key(|entry| entry.key_span.start);
        let mut seen = hashbrown::HashSet::new();
        if let Some(again) = entries.iter().find(|entry| !seen.insert(entry.key.clone())) {
            return Err(again.error(format!("`{}` is given twice", excerpt(&again.key))));
        }
        Ok(entries)
    }
}

impl Entry<'_> {
    /// An error that points at the key.
    pub fn error(&self, message: impl Into<String>) -> InputError {
        self.locate(InputError::new(message))
    }

    pub fn locate(&self, error: InputError) -> InputError {
        error.at(self.value.source, self.key_span.clone())
    }

    pub fn unknown(&self, known: &[&str]) -> InputError {
        let help = match near_miss(&self.key, known.iter().copied()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("use {}", one_of(known)),
        };
        self.error(format!("`{}` is not a key that belongs here", excerpt(&self.key))).with_help(help)
    }
}
