//! Chooses the axes of a diagram: their forms, their order and their moduli.

use dashu_int::IBig;
use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_check::axes::Axes;
use nimstrata_check::diagram::Diagram;
use nimstrata_check::obligation::{Condition, Meaning, Obligation, meaning};
use nimstrata_check::{Axis, Poller, Rejection};
use nimstrata_core::budget::Stop;
use nimstrata_core::formula::{Formula, Linear, Node, Test};
use num_integer::Integer;

use super::space::reachable;
use crate::query::coupled;
use crate::verdict::Undecided;

/// A congruence takes a node for each residue and variable, so larger moduli are left to clause learning.
const LARGEST_MODULUS: u128 = 256;
/// Forms carry residues only if this is enough for all their variables.
const LARGEST_SHARED_MODULUS: u128 = 12;
/// A sum with positive coefficients that is compared with at most this is counted variable by variable, with no axis.
const LARGEST_COUNT: u8 = 8;

/// The work for each node of the formula that the first trial of an order may take.
const FIRST_ALLOWANCE: u64 = 64;

/// The forms, other than single variables, that need an axis of their own.
pub fn forms(region: &Formula) -> Vec<Linear> {
    let bounds = region.atoms().flat_map(|atom| match meaning((&atom.form).into(), atom.test) {
        Meaning::Bounds(bounds) => bounds,
        Meaning::Multiple(..) => Vec::new(),
    });
    let needs_axis = |(form, bound, _): &(Linear, IBig, bool)| {
        let countable = *bound <= LARGEST_COUNT.into() && form.terms().all(|(_, factor)| *factor > IBig::ZERO);
        form.as_variable().is_none() && !countable
    };
    bounds.map(Linear::threshold).filter(needs_axis).map(|(form, ..)| form).unique().collect()
}

/// Builds the region in a few orders, with rising allowances of work, and takes the one with the smallest diagram.
pub fn best_axes(obligation: &Obligation, poller: &mut Poller) -> Result<Vec<Axis>, Undecided> {
    let &Obligation { ref region, naturals, variables, .. } = obligation;
    let mut orders: Vec<_> = orders(region, naturals).into_iter().map(|all| with_moduli(all, region)).try_collect()?;
    let unmoved = Obligation { naturals, variables, region: region.clone(), condition: Condition::All(Vec::new()) };
    let mut allowance = FIRST_ALLOWANCE * region.nodes().len() as u64 + (1 << 14);
    loop {
        let mut sizes = Vec::new();
        for (index, order) in orders.iter().enumerate() {
            let (axes, mut trial) = (Axes::new(&unmoved, order, poller)?, Poller::searching(poller.budget));
            trial.allowance = Some(allowance);
            match Diagram::new(&axes, region, trial) {
                Err(Rejection::Stopped(Stop::Work)) => poller.budget.spend(0)?,
                built => sizes.push((built.map(|built| reachable(&built.sets, built.region).len())?, index)),
            }
            if sizes.last().is_some_and(|&(size, _)| size <= 64) {
                break;
            }
        }
        match sizes.into_iter().min() {
            Some((_, index)) => return Ok(orders.swap_remove(index)),
            None if allowance > 1 << 25 => return Err(Undecided::TooManyCases),
            None => allowance *= 8,
        }
    }
}

/// Gives each variable the modulus that its congruences need. The forms and the variables in them share one if they can,
/// so that a lemma can tie their residues together.
fn with_moduli(forms: Vec<Linear>, region: &Formula) -> Result<Vec<Axis>, Undecided> {
    let mut moduli = vec![1; forms.len()];
    for atom in region.atoms() {
        let Test::Congruent { modulus, .. } = atom.test else { continue };
        for &(variable, _) in atom.form.terms() {
            let common = u128::from(modulus).lcm(&moduli[variable]);
            moduli[variable] = Some(common).filter(|&common| common <= LARGEST_MODULUS).ok_or(Undecided::TooLarge)?;
        }
    }
    let coupled = coupled(&forms);
    let join = |shared: u128, &variable: &usize| {
        Some(shared.lcm(&moduli[variable])).filter(|&shared| shared <= LARGEST_SHARED_MODULUS)
    };
    let shared = coupled.iter().try_fold(1, join);
    let modulus = |form: &Linear| match form.as_variable() {
        Some(variable) => shared.filter(|_| coupled.contains(&variable)).unwrap_or(moduli[variable]),
        None => shared.unwrap_or(1),
    };
    Ok(forms.into_iter().map(|form| Axis { modulus: modulus(&form) as u32, form }).collect())
}

/// The variables as the formula meets them, from the last, and from the first. Those that occur in forms come
/// after the others, and the forms come last.
fn orders(region: &Formula, variables: usize) -> Vec<Vec<Linear>> {
    let nodes = region.nodes();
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
    let rising = (0..variables).map(Linear::variable).collect_vec();
    let falling = rising.iter().rev().cloned().collect_vec();
    let forms = as_met(forms(region));
    let coupled = coupled(&forms);
    let is_coupled = |alone: &Linear| alone.as_variable().is_some_and(|variable| coupled.contains(&variable));
    let complete = |order: Vec<Linear>| order.into_iter().sorted_by_key(is_coupled).chain(forms.clone()).collect_vec();
    [as_met(falling.clone()), falling, rising].into_iter().map(complete).unique().collect()
}
