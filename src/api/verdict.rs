//! What a command concluded.

use std::fmt;

use super::Budget;
use crate::claim::{Query, Solver};
use crate::model::{Ending, RunError};

/// What a command concluded. It displays as the lines that the command prints.
#[derive(Clone, Debug)]
pub struct Verdict {
    text: String,
    ending: Ending,
    /// What an SMT solver can be asked about it.
    query: Option<Box<Query>>,
}

impl Verdict {
    pub(super) fn new(text: String, ending: Ending) -> Self {
        Self { text, ending, query: None }
    }

    pub(super) fn with_query(self, query: Option<Query>) -> Self {
        Self { query: query.map(Box::new), ..self }
    }

    pub(super) fn settled_if((text, holds): (String, bool)) -> Self {
        Self::new(text, if holds { Ending::Settled } else { Ending::Unsettled })
    }

    /// [`Ending::Settled`] if what was asked about holds.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// What an installed solver says of a verdict of `prove`. It is unsettled if the two disagree.
    pub fn second_opinion(&self, solver: Solver, budget: &Budget) -> Result<Self, RunError> {
        let (opinion, ending) = match &self.query {
            Some(query) => query.put_to(solver, &budget.0)?,
            None => ("not asked, as there is no induction step to put to it".to_owned(), Ending::Settled),
        };
        Ok(Self::new(format!("{solver}: {opinion}"), ending))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
