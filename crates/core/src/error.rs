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
pub struct Place {
    pub text: String,
    pub span: Range<usize>,
}

impl InputError {
    /// The file at fault, if the input came from one.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// What would work instead, if that is known.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }
}

/// Builds and inspects an [`InputError`]. These are no methods of its own, so that they stay out of the public API.
pub trait Explain {
    fn new(message: impl Into<String>) -> Self;

    /// Points at the bytes `span` of `text`.
    fn at(self, text: &str, span: Range<usize>) -> Self;

    /// Names the file that the text came from.
    fn in_file(self, file: impl std::fmt::Display) -> Self;

    /// Puts `context` before the message.
    fn prefixed(self, context: &str) -> Self;

    /// Says what would work instead.
    fn with_help(self, help: impl Into<String>) -> Self;

    fn place(&self) -> Option<&Place>;
}

impl Explain for InputError {
    fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None, file: None, help: None }
    }

    fn at(mut self, text: &str, span: Range<usize>) -> Self {
        self.place = Some(Box::new(Place { text: text.to_owned(), span }));
        self
    }

    fn in_file(mut self, file: impl std::fmt::Display) -> Self {
        self.file = Some(file.to_string());
        self
    }

    fn prefixed(mut self, context: &str) -> Self {
        self.message.insert_str(0, context);
        self
    }

    fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    fn place(&self) -> Option<&Place> {
        self.place.as_deref()
    }
}
