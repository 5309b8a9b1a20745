//! When a learner should stop repairing its guesses, and start again on a far deeper table.
//!
//! Repairs are rent, and a new start is a purchase: it pays once the rent has come to its price.

use nimstrata_core::budget::Budget;

/// The deeper table may cost this part of the work so far.
const TABLE_PART: u64 = 4;

/// What the guesses of a rung have cost.
pub struct Account {
    /// The guesses so far.
    pub rounds: u32,
    /// The work that was left when the learner started.
    start: u64,
    /// The work of its first guess and proof, which a new start would take again.
    first_round: Option<u64>,
}

impl Account {
    pub fn open(budget: &Budget) -> Self {
        Self { rounds: 0, start: budget.work_left().unwrap_or(0), first_round: None }
    }

    /// Goes on with a new learner.
    pub fn start_again(&mut self, budget: &Budget) {
        *self = Self { rounds: self.rounds, ..Self::open(budget) };
    }

    /// Notes that a guess was refuted. Gives the work for a deeper table, if a new start is due and `budget` has room.
    pub fn refuted(&mut self, budget: &Budget) -> Option<u64> {
        let left = budget.work_left()?;
        let spent = self.start - left;
        let twice_the_first = 2 * *self.first_round.get_or_insert(spent);
        (spent.min(left) >= twice_the_first).then_some(spent / TABLE_PART)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_start_is_due_when_repairs_have_cost_as_much_and_there_is_room_for_it() {
        let budget = &Budget::unlimited().with_work(1000);
        let mut account = Account::open(budget);
        let offers = [100, 60, 60, 500, 100].map(|work| budget.spend(work).ok().and_then(|()| account.refuted(budget)));
        assert_eq!(offers, [None, None, Some(55), Some(180), None]);
    }
}
