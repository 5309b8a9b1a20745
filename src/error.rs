//! The error for bad input: what is wrong, where, and what would work.

use std::ops::Range;

/// Something that a user typed or saved cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct InputError {
    message: String,
    place: Option<Box<Place>>,
    file: Option<String>,
    help: Option<String>,
}

/// The text that was being read, and the bytes of it that are at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub text: String,
    pub span: Range<usize>,
}

impl InputError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None, file: None, help: None }
    }

    /// Points at the bytes `span` of `text`.
    pub(crate) fn at(mut self, text: &str, span: Range<usize>) -> Self {
        self.place = Some(Box::new(Place { text: text.to_owned(), span }));
        self
    }

    /// Names the file that the text came from.
    pub(crate) fn in_file(mut self, file: impl std::fmt::Display) -> Self {
        self.file = Some(file.to_string());
        self
    }

    /// Puts `context` before the message.
    pub(crate) fn prefixed(mut self, context: &str) -> Self {
        self.message.insert_str(0, context);
        self
    }

    /// Says what would work instead.
    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn place(&self) -> Option<&Place> {
        self.place.as_deref()
    }

    /// The file at fault, if the input came from one.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// What would work instead, if that is known.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }
}

/// The candidate that `typed` is most likely a misspelling of.
pub(crate) fn near_miss<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::damerau_levenshtein(&typed, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, candidate)| distance <= 1 + candidate.len() / 4)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}
