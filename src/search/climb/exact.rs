//! The rungs on which the table closes, so that its diagram is the region.

use std::sync::Arc;

use hashbrown::HashSet;
use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::Formula;
use nimstrata_core::game::Family;
use nimstrata_fit::learn::{Learner, Writer};
use nimstrata_notation::formula::Outlined;
use nimstrata_prove::{Prover, Verdict};
use nimstrata_table::{Bound, Diagram, NodeId, Table};

use super::truth::Truth;
use super::{Climb, Fall, Proof, RUNG_WORK, prefix};
use crate::model::Event;

/// With more kinds of heap than this, decision lists are rarely shorter than the diagram.
const MOST_KINDS_FOR_LISTS: usize = 10;
/// The work that the search for such lists may take.
const LISTS_WORK: u64 = 5_000_000;

impl Climb<'_> {
    /// The theorem for the most heaps of `goal` on which the table closes, if that is more than `proved`.
    pub(super) fn exact_rung(&self, goal: &Family, proved: usize) -> Result<Option<Proof>, Fall> {
        let heaps = goal.members().len();
        // Over all heap sizes, go up in steps: a period may show long before the table stops closing.
        let most = if self.closure.is_some() { heaps } else { heaps.min(16.max(proved + proved / 2)) };
        let Some(table) = self.longest_closing(goal, proved, most)? else { return Ok(None) };
        let Some(diagram) = table.diagram() else { return Ok(None) };
        let family = table.family();
        (self.events)(Event::Phase(format!("proving {}", family.heaps_in_words())));
        let budget = self.allowance(RUNG_WORK);
        let leaders = leaders(diagram, &budget)?;
        let formula = formula(diagram, &leaders);
        if self.closure.is_none()
            && let Some(proof) = self.complete_by_period(family, &formula)?
        {
            return Ok(Some(proof));
        }
        if leaders.iter().unique().count() <= MOST_KINDS_FOR_LISTS {
            let mut learner = Learner::of_lists(leaders.len());
            let truth = Truth::new(self, Arc::clone(&table), None)?;
            match self.repair(&mut learner, &truth, &self.budget.with_work(LISTS_WORK), &mut 0) {
                Ok(proof) if proof.theorem.formula().atom_count() <= formula.atom_count() => return Ok(Some(proof)),
                _ => self.budget.check()?,
            }
        }
        match Prover::new(self.game, family).attempt(&formula, &budget) {
            Verdict::Proved(certificate) => self.checked(certificate).map(Some),
            Verdict::Refuted(_) => Err(Fall::Table("the table breaks the induction step, which is a bug".to_owned())),
            Verdict::Undecided(reason) => Err(reason.into()),
        }
    }

    /// The exact table of the longest prefix of `goal` that has one, with more than `proved` and at most `most` heaps.
    fn longest_closing(&self, goal: &Family, proved: usize, most: usize) -> Result<Option<Arc<Table>>, Fall> {
        let (mut closes, mut fails, mut best) = (proved, most + 1, None);
        // Most often either everything closes, or nothing more does.
        let mut first_tries = [proved + 1, most].into_iter();
        while closes + 1 < fails {
            let length = first_tries.find(|&length| length > closes).unwrap_or((closes + fails) / 2);
            match self.table(&prefix(goal, length), Bound::Depth(0)) {
                Ok(table) if table.is_exact() => (closes, best) = (length, Some(table)),
                Ok(_) | Err(Fall::Stopped(Stop::Work)) => fails = length,
                Err(fall) => return Err(fall),
            }
        }
        Ok(best)
    }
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
