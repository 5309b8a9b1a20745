//! The S-expressions of a PDDL file, each with its place.

use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_notation::text::{excerpt, is_blank, near_miss, one_of, span_of};

/// The deepest nesting of parentheses. Readers recurse once for each level.
const MAX_NESTING: usize = 256;

/// A word, or a list in parentheses.
pub struct Expression<'a> {
    /// The whole file.
    pub source: &'a str,
    /// The part of the file that this is.
    pub text: &'a str,
    items: Option<Vec<Self>>,
}

/// The parentheses and words of `source`, without its comments.
pub fn tokens(source: &str) -> impl Iterator<Item = &str> {
    let code = source.split(['\n', '\r']).filter_map(|line| line.split(';').next());
    let pieces = code.flat_map(|line| line.split(is_blank)).flat_map(|run| run.split_inclusive(['(', ')']));
    let apart = pieces.map(|piece| piece.split_at(piece.trim_end_matches(['(', ')']).len()));
    apart.flat_map(<[&str; 2]>::from).filter(|token| !token.is_empty())
}

impl<'a> Expression<'a> {
    /// The one list that `source` holds.
    pub fn parse(source: &'a str) -> Result<Self, InputError> {
        let error = |token: &str, message: &str| InputError::new(message).at(source, span_of(token, source));
        let mut open: Vec<(&str, Vec<Self>)> = Vec::new();
        let mut tokens = tokens(source);
        while let Some(token) = tokens.next() {
            let expression = match token {
                "(" if open.len() == MAX_NESTING => {
                    return Err(error(token, &format!("parentheses nest deeper than the limit of {MAX_NESTING}")));
                }
                "(" => {
                    open.push((token, Vec::new()));
                    continue;
                }
                _ if open.is_empty() => {
                    return Err(
                        error(token, "a PDDL file starts with `(define`").with_help("a comment starts with `;`")
                    );
                }
                ")" => {
                    let (start, items) = open.pop().unwrap_or_default();
                    let text = &source[span_of(start, source).start..span_of(token, source).end];
                    Self { source, text, items: Some(items) }
                }
                text => Self { source, text, items: None },
            };
            let Some((_, items)) = open.last_mut() else {
                return tokens.next().map_or(Ok(expression), |extra| {
                    Err(error(extra, "this comes after the end of `(define …)`")
                        .with_help("look for a `)` too many before it"))
                });
            };
            items.push(expression);
        }
        // A section inside another shows where a parenthesis is missing better than the outermost list does.
        let starts_section = |item: &&Self| {
            item.items.as_ref().and_then(|items| items.first()).is_some_and(|head| head.text.starts_with(':'))
        };
        let swallowing = open.iter().skip(1).rfind(|(_, items)| items.iter().any(|item| starts_section(&item)));
        Err(match swallowing.or(open.last()) {
            Some((start, _)) => error(start, "this parenthesis is never closed"),
            None => InputError::new("the PDDL file is empty"),
        })
    }

    pub fn error(&self, message: impl Into<String>) -> InputError {
        self.locate(InputError::new(message))
    }

    pub fn locate(&self, error: InputError) -> InputError {
        error.at(self.source, span_of(self.text, self.source))
    }

    /// The error for this word where one of the `known` ones should be, which are `what`.
    pub fn unknown(&self, what: &str, known: &[&str]) -> InputError {
        let help = match near_miss(self.text, known.iter().copied()).filter(|_| self.text.len() > 3) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("use {}", one_of(known)),
        };
        self.error(format!("`{}` is not {what}", excerpt(self.text))).with_help(help)
    }

    pub fn is_word(&self) -> bool {
        self.items.is_none()
    }

    /// The text in lower case, as PDDL's own words are compared.
    pub fn keyword(&self) -> String {
        if self.is_word() { self.text.to_lowercase() } else { String::new() }
    }

    /// The items of a list, which should be `what`.
    pub fn items(&self, what: &str) -> Result<&[Self], InputError> {
        self.items
            .as_deref()
            .ok_or_else(|| self.error(format!("expected {what} in parentheses, but found `{}`", excerpt(self.text))))
    }

    /// The first item of a list and the rest.
    pub fn application(&self, what: &str) -> Result<(&Self, &[Self]), InputError> {
        self.items(what)?
            .split_first()
            .ok_or_else(|| self.error(format!("expected {what}, but these parentheses are empty")))
    }

    /// The items of a list after its first, if they are so many.
    pub fn operands<const COUNT: usize>(&self) -> Result<[&Self; COUNT], InputError> {
        let (head, rest) = self.application("a list")?;
        rest.iter().collect_array().ok_or_else(|| {
            let noun = if COUNT == 1 { "operand" } else { "operands" };
            self.error(format!("`{}` takes {COUNT} {noun}, but here it has {}", head.text, rest.len()))
        })
    }
}
