//! Checks a proof by diagram: a list of tactics that narrow and divide sets of cells until nothing is left.
//!
//! Each point lies in one cell of every axis. A point that satisfies the obligation always lies in the set of some open
//! case and satisfies that case's condition, so if no case stays open there is no such point.

use hashbrown::{HashMap, HashSet};
use nimstrata_core::budget::Budget;

use super::axes::Axes;
use super::diagram::Diagram;
use super::obligation::{Condition, Obligation};
use super::rejection::Poller;
use super::sets::{EMPTY, FULL, Set, Sets};
use super::{Axis, Rejection, Tactic};

pub fn check(obligation: &Obligation, axes: &[Axis], tactics: &[Tactic], budget: &Budget) -> Result<(), Rejection> {
    let mut poller = Poller::new(budget);
    let axes = Axes::new(obligation, axes, &mut poller)?;
    let mut diagram = Diagram::new(&axes, &obligation.region, poller)?;
    // The open cases, the next one last. Each has the mark of the sets at the time when it was opened.
    let mut open = vec![(FULL, &obligation.condition, diagram.sets.mark())];
    for tactic in tactics {
        budget.check()?;
        let (set, condition, mark) = open.pop().ok_or(Rejection::BadTactic)?;
        let left = match tactic {
            Tactic::Each => {
                let Condition::All(parts) = condition else { return Err(Rejection::BadTactic) };
                let [common @ .., Condition::Any(choices)] = &parts[..] else { return Err(Rejection::BadTactic) };
                let set = common.iter().try_fold(set, |set, part| diagram.satisfying(set, part))?;
                let cases = choices.iter().rev().filter(|_| set != EMPTY);
                open.extend(cases.map(|choice| (set, choice, diagram.sets.mark())));
                continue;
            }
            Tactic::Cases(level) if *level <= axes.levels.len() => {
                let parts = parts(&mut diagram.sets, set, *level)?;
                open.extend(parts.into_iter().rev().map(|part| (part, condition, diagram.sets.mark())));
                continue;
            }
            _ => narrow(&mut diagram, set, condition, tactic)?,
        };
        match left {
            EMPTY => diagram.sets.forget_since(mark),
            _ => open.push((left, condition, mark)),
        }
    }
    if open.is_empty() { Ok(()) } else { Err(Rejection::OpenCase) }
}

/// What is left of `set` after a tactic that opens no case.
pub fn narrow(diagram: &mut Diagram, set: Set, condition: &Condition, tactic: &Tactic) -> Result<Set, Rejection> {
    match tactic {
        Tactic::Whole => diagram.satisfying(set, condition),
        Tactic::Use(leaves) => {
            let chosen = weakened(condition, &leaves.iter().copied().collect(), &mut 0);
            diagram.satisfying(set, &chosen.ok_or(Rejection::BadTactic)?)
        }
        Tactic::Balance(combination) => diagram.balance(set, combination),
        Tactic::Residue(level) => diagram.tie_residue(set, *level),
        Tactic::Gap { ranges, refutation } => diagram.remove_gap(set, ranges, refutation),
        Tactic::Each | Tactic::Cases(_) => Err(Rejection::BadTactic),
    }
}

/// `condition` with every leaf but the chosen ones taken to be true; `None` if the whole is then true.
fn weakened(condition: &Condition, chosen: &HashSet<usize>, next_leaf: &mut usize) -> Option<Condition> {
    let mut each = |parts: &[Condition]| parts.iter().map(|part| weakened(part, chosen, next_leaf)).collect::<Vec<_>>();
    match condition {
        Condition::All(parts) => {
            let kept: Vec<_> = each(parts).into_iter().flatten().collect();
            (!kept.is_empty()).then_some(Condition::All(kept))
        }
        Condition::Any(parts) => each(parts).into_iter().collect::<Option<_>>().map(Condition::Any),
        leaf => {
            *next_leaf += 1;
            chosen.contains(&(*next_leaf - 1)).then(|| leaf.clone())
        }
    }
}

/// Divides `set` by what is left of it after the levels before `boundary`, in depth-first order.
pub fn parts(sets: &mut Sets, set: Set, boundary: usize) -> Result<Vec<Set>, Rejection> {
    let (mut seen, mut waiting, mut parts) = (HashSet::new(), vec![set], Vec::new());
    while let Some(node) = waiting.pop() {
        if node == EMPTY || !seen.insert(node) {
            continue;
        }
        if sets.level(node) < boundary {
            waiting.extend(sets.children(node).iter().rev());
        } else {
            parts.push(leading_to(sets, set, node, boundary, &mut HashMap::new())?);
        }
    }
    Ok(parts)
}

/// The paths of `set` whose first node from `boundary` on is `rest`.
fn leading_to(
    sets: &mut Sets,
    set: Set,
    rest: Set,
    boundary: usize,
    known: &mut HashMap<Set, Set>,
) -> Result<Set, Rejection> {
    if sets.level(set) >= boundary {
        return Ok(if set == rest { set } else { EMPTY });
    }
    if let Some(&result) = known.get(&set) {
        return Ok(result);
    }
    let mut children = sets.children(set).to_vec();
    for child in &mut children {
        *child = leading_to(sets, *child, rest, boundary, known)?;
    }
    let result = sets.node(sets.level(set), children)?;
    known.insert(set, result);
    Ok(result)
}
