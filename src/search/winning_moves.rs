//! Finds a winning strategy from the theorem of a game on a fixed number of variables.

use std::sync::Arc;

use nimstrata_core::budget::Budget;

use super::strategy::GaveUp;
use super::{Effort, Session, Task, effort};
use crate::model::{RunError, Update};

impl Session<'_> {
    /// Records a checked strategy, if the run has a theorem. The inner error says why none was found, as a clause.
    pub fn find_winning_moves(&self, budget: &Budget) -> Result<Result<(), String>, RunError> {
        let state = self.state();
        let Some(theorem) = state.theorem() else { return Ok(Err("the run has no theorem".to_owned())) };
        self.announce("looking for the winning moves");
        let found = nimstrata_prove::strategy(theorem, budget).map_err(GaveUp::from).and_then(|certificate| {
            Ok(Update::Strategy(Arc::new(theorem.check_strategy(&certificate, budget)?), Arc::new(certificate)))
        });
        match found {
            Ok(update) => self.record([update]).map(Ok),
            Err(reason) => reason.limit(budget).map_or(Ok(Err(reason.to_string())), |stop| Err(stop.into())),
        }
    }

    /// One short try, for the report. It is no failure of the run if that is too short.
    pub(super) fn derive_winning_moves(&self) -> Result<(), RunError> {
        self.spend_turn(Task::Derive, Effort::of(self.budget));
        self.find_winning_moves(&self.budget.with_work(effort::WINNING_MOVES_WORK)).map(drop)
    }
}
