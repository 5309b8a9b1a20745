//! As far as the table of a heap game closes, its diagram is the region.

use std::sync::Arc;

use hashbrown::HashSet;
use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::Formula;
use nimstrata_fit::learn::{Learner, Writer};
use nimstrata_notation::formula::Outlined;
use nimstrata_prove::Prover;
use nimstrata_table::{Bound, Diagram, NodeId, Table};

use super::known::KnownOutcomes;
use super::{Found, GaveUp, Problem, Strategy, learning, periodic_heaps};
use crate::search::effort;

/// With more kinds of heap than this, decision lists are rarely shorter than the diagram.
const MOST_KINDS_FOR_LISTS: usize = 10;

/// Goes in one step to the most heaps on which the table closes.
pub struct ClosedDiagram;

impl Strategy for ClosedDiagram {
    fn attempt(&self, problem: &Problem) -> Result<Option<Found>, GaveUp> {
        // A table that closes has no true inequalities, and neither has any part of it.
        let has_inequalities = problem.proved.is_some_and(|below| !below.formula().opposing_forms().is_empty());
        if !problem.game.is_heap_game() || problem.max_size.is_some() || has_inequalities {
            return Ok(None);
        }
        let Some(table) = longest_closing(problem)? else { return Ok(None) };
        let (Some(diagram), family) = (table.diagram(), table.family()) else { return Ok(None) };
        problem.announce(format!("proving {}", family.heaps_in_words()));
        let budget = problem.allowance(effort::RUNG_WORK);
        let leaders = leaders(diagram, &budget)?;
        let region = formula(diagram, &leaders);
        if problem.all_heaps
            && let Some(found) = periodic_heaps::extend(problem, family, &region)?
        {
            return Ok(Some(found));
        }
        if leaders.iter().unique().count() <= MOST_KINDS_FOR_LISTS {
            let (lists, known) =
                (&mut Learner::of_lists(leaders.len()), KnownOutcomes::new(problem, Arc::clone(&table), None)?);
            match learning::learn(problem, lists, &known, &problem.budget.with_work(effort::SHORTENING_WORK), &mut 0) {
                Ok(Ok(proof)) if proof.theorem.formula().atom_count() <= region.atom_count() => {
                    return Ok(Some(Found { proof, rounds: 1 }));
                }
                _ => problem.budget.check()?,
            }
        }
        match problem.prove(&Prover::new(problem.game, family), &region, &budget)? {
            Ok(proof) => Ok(Some(Found { proof, rounds: 1 })),
            Err(_) => Err(GaveUp::Unsolved("the table breaks the induction step, which is a bug".to_owned())),
        }
    }
}

/// The exact table of the most heaps of the goal that have one, if they are more than are proved.
fn longest_closing(problem: &Problem) -> Result<Option<Arc<Table>>, GaveUp> {
    let (proved, heaps) = (problem.heaps_proved(), problem.goal.members().len());
    // Over all heap sizes, go up in steps: a period may show long before the table stops closing.
    let most = if problem.all_heaps { heaps.min(16.max(proved + proved / 2)) } else { heaps };
    let (mut closes, mut fails, mut best) = (proved, most + 1, None);
    // Most often either everything closes, or nothing more does.
    let mut first_tries = [proved + 1, most].into_iter();
    while closes + 1 < fails {
        let count = first_tries.find(|&count| count > closes).unwrap_or((closes + fails) / 2);
        match problem.table(&problem.smallest_heaps(count), Bound::Depth(0)) {
            Ok(table) if table.is_exact() => (closes, best) = (count, Some(table)),
            Ok(_) | Err(GaveUp::Stopped(Stop::Work)) => fails = count,
            Err(reason) => return Err(reason),
        }
    }
    Ok(best)
}

/// For each variable, the first one that can take its place in every position.
fn leaders(diagram: &Diagram, budget: &Budget) -> Result<Vec<usize>, Stop> {
    let (mut leaders, mut distinct) = (Vec::new(), Vec::new());
    for variable in 0..diagram.levels().len() {
        let mut leader = variable;
        for &earlier in &distinct {
            let mut seen = HashSet::new();
            let alike = alike(diagram, [diagram.root(); 2], [variable, earlier], &mut seen);
            budget.spend(seen.len() as u64)?;
            if alike {
                leader = earlier;
                break;
            }
        }
        distinct.extend((leader == variable).then_some(variable));
        leaders.push(leader);
    }
    Ok(leaders)
}

/// Whether two sets are equal when each is given one more of its variable in `extra`.
fn alike(diagram: &Diagram, sets: [NodeId; 2], extra: [usize; 2], seen: &mut HashSet<[NodeId; 2]>) -> bool {
    let [Some(left), Some(right)] = sets.map(|set| diagram.node(set)) else { return sets[0] == sets[1] };
    if extra.iter().all(|&variable| variable > left.variable) {
        return sets[0] == sets[1];
    }
    if !seen.insert(sets) {
        return true;
    }
    // Two periodic lists that agree for as long as both together are equal (Fine and Wilf).
    (0..(left.children.len() + right.children.len()) as u64).all(|count| {
        let [more_left, more_right] = extra.map(|variable| u64::from(variable == left.variable));
        let children = left.child(count + more_left).zip(right.child(count + more_right));
        children.is_some_and(|children| alike(diagram, children.into(), extra, seen))
    })
}

/// The diagram as a formula. Only the leaders' levels remain, and each counts all the heaps that are like it.
fn formula(diagram: &Diagram, leaders: &[usize]) -> Formula {
    let mut writer = Writer::new(leaders);
    let mut written = vec![writer.constant(false), writer.constant(true)];
    for (_, node) in diagram.nodes() {
        let children = node.children.iter().map(|&child| written[child as usize]).collect_vec();
        written.push(match node.loop_start {
            Some(start) if leaders[node.variable] == node.variable => {
                writer.periodic_cases(node.variable, &children, start)
            }
            _ => children[0],
        });
    }
    writer.finish(written[diagram.root() as usize])
}
