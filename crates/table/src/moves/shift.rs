//! Recognises the moves that subtract the same vectors from every position.

use dashu_int::IBig;
use itertools::Itertools;
use nimstrata_core::formula::Linear;

use super::{Case, intervals};

/// An amount with more values than this is cheaper to scan than to list.
const MOST_LISTED: i64 = 32;

/// Some pairs of an entry and what is subtracted from it. A negative number adds. A token is entry 0, and is in none.
pub type Vector = Vec<(usize, i64)>;

/// A move that is legal wherever it leaves no entry negative.
#[derive(Clone, Debug)]
pub struct Shift {
    /// The place that the token leaves and the place that it reaches.
    pub token: Option<(usize, usize)>,
    /// What the move may subtract. If there are several then none of them adds, so their order does not matter.
    pub vectors: Vec<Vector>,
    /// Whether it subtracts any sum of these, and not just the one vector once.
    pub repeats: bool,
}

impl Shift {
    /// The shifts that make just the moves of `case`, with the token at `place`, if it has that shape.
    pub fn all_of(case: &Case, place: Option<usize>) -> Option<Vec<Self>> {
        if let Some(shift) = Self::of(case, place) {
            return Some(vec![shift]);
        }
        let parameter = case.parameters().into_iter().exactly_one().ok()?;
        let end = |sign: i64| {
            let mut ends = case.bounds().filter(|bound| bound.terms().eq([(parameter, &sign.into())]));
            i32::try_from(ends.next()?.constant * -sign).ok().map(i64::from)
        };
        let (least, most) = (end(1)?, end(-1)?);
        let listed = (least..=most).filter_map(|amount| case.clone().substitute(parameter, Linear::number(amount)));
        (most - least < MOST_LISTED).then(|| listed.map(|fixed| Self::of(&fixed, place)).collect())?
    }

    /// Whether the move raises some entry.
    pub fn adds(&self) -> bool {
        self.vectors.iter().flatten().any(|&(_, taken)| taken < 0)
    }

    fn of(case: &Case, place: Option<usize>) -> Option<Self> {
        let parameters = case.parameters().into_iter().collect_vec();
        let mut shift =
            Self { token: None, vectors: vec![Vec::new(); parameters.len().max(1)], repeats: !parameters.is_empty() };
        for (&entry, update) in &case.updates {
            if let (0, Some(place)) = (entry, place) {
                shift.token = Some((place, update.is_constant().then(|| usize::try_from(&update.constant).ok())??));
                continue;
            }
            let taken = Linear::variable(entry).plus_times(-1, update);
            for (index, factor) in taken.terms() {
                shift.vectors[parameters.binary_search(&index).ok()?].push((entry, factor.try_into().ok()?));
            }
            if !taken.constant.is_zero() {
                (!shift.repeats).then_some(())?;
                shift.vectors[0].push((entry, taken.constant.try_into().ok()?));
            }
        }
        let takes = shift.vectors.iter().all(|vector| vector.iter().any(|&(_, taken)| taken > 0));
        let moves_token = place.is_none() || shift.repeats && shift.token.is_some();
        (takes && moves_token && !(shift.adds() && parameters.len() > 1) && shift.has_guard_of(case, &parameters))
            .then_some(shift)
    }

    /// Whether `case` asks that the parameters are natural and not all 0, and nothing that does not follow.
    fn has_guard_of(&self, case: &Case, parameters: &[usize]) -> bool {
        let total = Linear::from_terms(parameters.iter().map(|&parameter| (parameter, 1))).plus(-1);
        let natural = parameters.iter().filter(|_| parameters.len() > 1).map(|&parameter| Linear::variable(parameter));
        let mut wanted = natural.chain(self.repeats.then_some(total)).collect_vec();
        let mut others = Vec::new();
        for bound in case.bounds() {
            let is_landing = |update: &Linear| {
                let spare = bound.clone().plus_times(-1, update);
                spare.is_constant() && spare.constant >= IBig::ZERO
            };
            if let Some(index) = wanted.iter().position(|wanted| *wanted == bound) {
                wanted.swap_remove(index);
            } else if !case.updates.values().any(is_landing) {
                others.push(bound);
            }
        }
        let holds_wherever_legal = |vector: &Vector| {
            let mut least = vec![0; case.variables];
            vector.iter().for_each(|&(entry, taken)| least[entry] = taken.max(0).unsigned_abs());
            let point = least.iter().map(|&value| IBig::from(value)).collect_vec();
            let rises =
                |bound: &Linear| bound.terms().all(|(index, factor)| index < case.variables && *factor > IBig::ZERO);
            let sides = least.iter().map(|&least| least..=u64::MAX).collect_vec();
            others.iter().all(|bound| rises(bound) && bound.value(&point) >= IBig::ZERO)
                && case.condition.as_ref().is_none_or(|condition| intervals::value(condition, &sides) == Some(true))
        };
        wanted.is_empty()
            && (others.is_empty() && case.condition.is_none() || self.vectors.iter().all(holds_wherever_legal))
    }
}
