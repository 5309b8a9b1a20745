//! Finds weights on the variables that every move lowers, by an exact linear program.
//!
//! By Ville's theorem of the alternative, either there are such weights, or some mixture of the moves lowers no variable.

use dashu_int::IBig;
use dashu_int::ops::Gcd;
use itertools::Itertools;
use nimstrata_check::Poller;
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::Linear;
use nimstrata_core::game::{Rule, VectorRules};

use crate::arithmetic::simplex::{Conflict, Simplex};
use crate::query::narrow;
use crate::verdict::Undecided;

/// Making the move with each index so many times lowers no variable.
pub type Cycle = Vec<(usize, IBig)>;

/// A positive weight for each variable under which each of `losses` is positive, or else a cycle.
///
/// The coefficients of a loss say how much one move takes from each variable.
pub fn falling_weights(
    losses: &[Linear],
    variables: usize,
    budget: &Budget,
) -> Result<Result<Vec<u64>, Cycle>, Undecided> {
    if losses.iter().all(|loss| loss.terms().map(|(_, taken)| taken).sum::<IBig>() > IBig::ZERO) {
        return Ok(Ok(vec![1; variables]));
    }
    let facts = losses.iter().cloned().chain((0..variables).map(Linear::variable)).map(|sum| sum.plus(-1));
    let conflict = match solve(&facts.collect_vec(), variables, &mut Poller::searching(budget))? {
        Ok(weights) => return narrow(&weights).map(Ok).ok_or(Undecided::TooLarge),
        Err(conflict) => conflict.into_iter().filter(|&(index, _)| index < losses.len()).sorted().collect_vec(),
    };
    // The simplex has divided each loss by the common factor of its coefficients.
    let factor = |index: usize| common_factor(losses[index].terms().map(|(_, taken)| taken));
    let all: IBig = conflict.iter().map(|&(index, _)| factor(index)).product();
    let times = conflict.iter().map(|(index, times)| times * &all / factor(*index)).collect_vec();
    Ok(Err(conflict.iter().map(|&(index, _)| index).zip(reduced(&times)).collect()))
}

/// What the rules take from each variable: in all if they have no parameter, and otherwise for each unit of one.
pub fn losses(rules: &VectorRules) -> Vec<Linear> {
    let of_rule = |rule: &Rule| {
        let loss = |part: &dyn Fn(&Linear) -> IBig| {
            Linear::from_terms(rule.updates.iter().map(|(&entry, new)| (entry, -part(new))))
        };
        let by_unit = (rules.variables..).take(rule.parameters).map(|unit| loss(&|new| new.coefficient(unit)));
        by_unit.chain((rule.parameters == 0).then(|| loss(&|new| new.constant.clone()))).collect_vec()
    };
    rules.moves.iter().flat_map(of_rule).collect()
}

/// The least multiple in natural numbers of some rational point at which all `facts` hold.
pub fn solve(
    facts: &[Linear],
    variables: usize,
    poller: &mut Poller,
) -> Result<Result<Vec<IBig>, Conflict>, Undecided> {
    let mut simplex = Simplex::new(variables, variables);
    Ok(simplex.settle_with(facts, poller)?.map(|()| reduced(simplex.numerators())))
}

fn reduced(numbers: &[IBig]) -> Vec<IBig> {
    let factor = common_factor(numbers.iter());
    numbers.iter().map(|number| number / &factor).collect()
}

fn common_factor<'a>(numbers: impl Iterator<Item = &'a IBig>) -> IBig {
    let factor =
        numbers.filter(|number| !number.is_zero()).fold(IBig::ZERO, |factor, number| factor.gcd(number).into());
    factor.max(IBig::ONE)
}
