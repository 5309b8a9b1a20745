//! Chooses the axes of a diagram and their order.

use dashu_int::IBig;
use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_core::formula::{Formula, Linear, Node};

use super::build::Space;
use super::grid::Grid;
use super::store::Id;
use crate::Undecided;
use crate::query::{Image, Query, Reading, read};
use crate::verdict::Meter;

/// A sum with positive coefficients that is compared with at most this is counted variable by variable, with no axis.
const LARGEST_COUNT: u8 = 8;

/// The work for each node of the formula that the first trial of an order may take.
const FIRST_ALLOWANCE: u64 = 64;

/// The forms, other than single variables, that need an axis of their own.
pub fn forms(region: &Formula) -> Vec<Linear> {
    let bounds = region.atoms().flat_map(|atom| match read(atom, &Image::new()) {
        Reading::Bounds(bounds) => bounds,
        Reading::Divisible(..) => Vec::new(),
    });
    let needs_axis = |(form, bound, _): &(Linear, IBig, bool)| {
        let countable = *bound <= LARGEST_COUNT.into() && form.terms().all(|(_, factor)| *factor > IBig::ZERO);
        form.as_variable().is_none() && !countable
    };
    bounds.map(Linear::threshold).filter(needs_axis).map(|(form, ..)| form).unique().collect()
}

/// Builds the region in a few orders, with rising allowances of work, and keeps the smallest diagram.
pub fn best_space(query: &Query, meter: &mut Meter) -> Result<(Space, Id), Undecided> {
    let orders = orders(query);
    let mut allowance = FIRST_ALLOWANCE * query.region.nodes().len() as u64 + (1 << 14);
    loop {
        let mut best: Option<(usize, Space, Id)> = None;
        for order in &orders {
            let mut space = Space::new(Grid::new(query, order, meter)?);
            meter.pay()?;
            meter.limit = meter.spent + allowance;
            let built = space.region(query.region, meter);
            meter.limit = u64::MAX;
            let region = match built {
                Err(Undecided::TooManyCases) => continue,
                built => built?,
            };
            let size = space.store.reachable(region).len();
            if size <= 64 {
                return Ok((space, region));
            }
            if best.as_ref().is_none_or(|(smallest, ..)| size < *smallest) {
                best = Some((size, space, region));
            }
        }
        match best {
            Some((_, space, region)) => return Ok((space, region)),
            None if allowance > 1 << 25 => return Err(Undecided::TooManyCases),
            None => allowance *= 8,
        }
    }
}

/// The variables as the formula meets them, from the last, and from the first. Those that occur in forms come
/// after the others, and the forms come last.
fn orders(query: &Query) -> Vec<Vec<Linear>> {
    let nodes = query.region.nodes();
    let mut depths = vec![0; nodes.len()];
    let mut first_met: HashMap<Linear, usize> = HashMap::new();
    for (id, node) in nodes.iter().enumerate().rev() {
        for &operand in node.operands() {
            depths[operand] = depths[operand].max(depths[id] + 1);
            if let Node::Atom(atom) = &nodes[operand] {
                let depth = first_met.entry(Linear::from(&atom.form).threshold().0).or_insert(usize::MAX);
                *depth = depths[id].min(*depth);
            }
        }
    }
    let as_met = |forms: Vec<Linear>| {
        forms.into_iter().sorted_by_key(|form| first_met.get(form).copied().unwrap_or(usize::MAX)).collect_vec()
    };
    let rising = (0..query.sizes.len()).map(Linear::variable).collect_vec();
    let falling = rising.iter().rev().cloned().collect_vec();
    let forms = as_met(forms(query.region));
    let is_coupled =
        |alone: &Linear| forms.iter().any(|form| alone.terms().any(|(at, _)| !form.coefficient(at).is_zero()));
    let complete = |order: Vec<Linear>| order.into_iter().sorted_by_key(is_coupled).chain(forms.clone()).collect_vec();
    [as_met(falling.clone()), falling, rising].into_iter().map(complete).unique().collect()
}
