//! Why play ends in a game on a fixed number of variables.

use dashu_int::IBig;
use nimstrata_core::formula::{Formula, Linear};
use nimstrata_core::game::{Rule, VectorRules};

use super::Rejection;
use super::obligation::Condition::{All, Any, NonNegative};
use super::obligation::Obligation;
use super::vector_step::{Play, in_domain, most_parameters};

/// The obligation nests once for each measure.
const MOST_MEASURES: usize = 256;
/// For each move, it compares each form of a measure with each other.
const MOST_COMPARISONS: usize = 1 << 20;

/// Whether every move plainly lowers the total under `weights`. With a token, all other entries weigh 1.
pub fn lowers_weights(rules: &VectorRules, weights: &[u64]) -> bool {
    let total = match rules.places {
        Some(_) => Linear::from_terms((1..rules.variables).map(|entry| (entry, 1))),
        None if weights.len() == rules.variables => Linear::from_terms((0..).zip(weights.iter().copied())),
        None => return false,
    };
    // Entries and parameters are natural numbers.
    let is_natural = |sum: Linear| sum.constant >= IBig::ZERO && sum.terms().all(|(_, factor)| *factor > IBig::ZERO);
    rules.moves.iter().all(|rule| {
        let loss = |(&entry, value): (&usize, &Linear)| {
            Linear::variable(entry).plus_times(-1, value).times(total.coefficient(entry))
        };
        let excess = rule.updates.iter().map(loss).fold(Linear::number(-1), |sum, loss| sum.plus_times(1, &loss));
        is_natural(excess.clone()) || rule.bounds.iter().any(|bound| is_natural(excess.clone().plus_times(-1, bound)))
    })
}

/// Some legal move does not descend. To descend is to lower a measure that was at least 0, and raise none before it.
pub fn failure_to_descend(rules: &VectorRules, ranking: &[Vec<Linear>]) -> Result<Obligation, Rejection> {
    let naturals = rules.variables;
    if !ranking.iter().flatten().all(|form| form.is_over(naturals)) {
        return Err(Rejection::UnknownVariable);
    }
    let pairs = ranking.iter().map(|forms| forms.len().saturating_pow(2)).fold(ranking.len(), usize::saturating_add);
    if ranking.len() > MOST_MEASURES || pairs.saturating_mul(rules.moves.len()) > MOST_COMPARISONS {
        return Err(Rejection::TooLarge);
    }
    let fails = |rule: &Rule| {
        let grows_by = |forms: &[Linear], least: i32| {
            let excess = |after: &Linear, before| {
                NonNegative(after.substitute(&rule.updates).plus_times(-1, before).plus(-least))
            };
            Any(forms.iter().map(|after| All(forms.iter().map(|before| excess(after, before)).collect())).collect())
        };
        let stays_up = ranking.iter().rfold(All(Vec::new()), |later, forms| {
            let is_negative = All(forms.iter().map(|form| NonNegative(form.negation())).collect());
            All(vec![Any(vec![grows_by(forms, 0), is_negative]), Any(vec![grows_by(forms, 1), later])])
        });
        All([Play::open(rules, rule, naturals).legality(true), vec![stays_up]].concat())
    };
    let condition = All([in_domain(rules), vec![Any(rules.moves.iter().map(fails).collect())]].concat());
    Ok(Obligation {
        naturals,
        variables: naturals + most_parameters(rules),
        region: Formula::constant(false),
        condition,
    })
}
