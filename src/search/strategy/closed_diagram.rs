//! As far as the table of a heap game closes, its diagram is the region.

use std::sync::Arc;

use hashbrown::HashSet;
use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::Formula;
use nimstrata_core::game::Kind;
use nimstrata_fit::learn::{Learner, Writer};
use nimstrata_notation::formula::Outlined;
use nimstrata_prove::Prover;
use nimstrata_table::{Bound, Diagram, NodeId, Table};

use super::account::Account;
use super::known::KnownOutcomes;
use super::{Found, GaveUp, Problem, Strategy, learning, periodic_heaps};
use crate::model::Proof;
use crate::quotient::guess_twins;
use crate::search::effort;
use crate::search::restate::counting_like;

/// With more kinds of heap than this, decision lists are rarely shorter than the diagram.
const MOST_KINDS_FOR_LISTS: usize = 10;
/// The heaps of the first table. Each later one has half as many more, and costs several times as much.
const FIRST_HEAPS: usize = 16;

/// Goes in one step to the most heaps on which the table closes.
pub struct ClosedDiagram;

impl Strategy for ClosedDiagram {
    fn attempt(&self, problem: &Problem) -> Result<Option<Found>, GaveUp> {
        // A table that closes has no true inequalities, and neither has any part of it.
        let has_inequalities = problem.proved.is_some_and(|below| !below.formula().opposing_forms().is_empty());
        if !problem.game.is_heap_game() || problem.max_size.is_some() || has_inequalities {
            return Ok(None);
        }
        let (proved, heaps) = (problem.heaps_proved(), problem.goal.members().len());
        let step_from = |count: usize| heaps.min(FIRST_HEAPS.max(count + count / 2));
        // Over all heap sizes each step is a rung: a period may show long before the table stops closing.
        let most = if problem.all_heaps { step_from(proved) } else { heaps };
        let (mut closes, mut fails, mut best) = (proved, most + 1, None);
        while closes + 1 < fails {
            let count = match best {
                _ if fails <= most => (closes + fails) / 2,
                // Above a theorem, most often nothing more closes.
                None if proved > 0 => proved + 1,
                _ => step_from(closes).min(most),
            };
            match problem.table(&problem.smallest_heaps(count), Bound::Depth(0)) {
                Ok(table) if table.is_exact() => {
                    if count >= FIRST_HEAPS
                        && count < heaps
                        && fails > most
                        && let Some(found) = Closed::read(problem, &table)?.with_twins(problem)?
                    {
                        return Ok(Some(found));
                    }
                    (closes, best) = (count, Some(table));
                }
                Ok(_) | Err(GaveUp::Stopped(Stop::Work)) => fails = count,
                Err(reason) => return Err(reason),
            }
        }
        best.map(|table| Closed::read(problem, &table)?.prove(problem)).transpose()
    }
}

/// An exact table, and what it says.
struct Closed<'a> {
    table: &'a Arc<Table>,
    /// The number of heaps that cannot take each other's place.
    kinds: usize,
    region: Formula,
}

impl<'a> Closed<'a> {
    fn read(problem: &Problem, table: &'a Arc<Table>) -> Result<Self, GaveUp> {
        let diagram = table.diagram().expect("an exact table is a diagram");
        let leaders = leaders(diagram, &problem.allowance(effort::RUNG_WORK))?;
        Ok(Self { table, kinds: leaders.iter().unique().count(), region: formula(diagram, &leaders) })
    }

    /// The theorem on the table's heaps, or on all heaps if they are asked for and these show the period.
    fn prove(&self, problem: &Problem) -> Result<Found, GaveUp> {
        let family = self.table.family();
        problem.announce(format!("proving {}", family.heaps_in_words()));
        if problem.all_heaps
            && let Some(found) = periodic_heaps::extend(problem, family, &self.region)?
        {
            return Ok(found);
        }
        let (prover, budget) = (&Prover::new(problem.game, family), &problem.allowance(effort::SHORT_CUT_WORK));
        let proof = match self.in_lists(problem)? {
            None => problem.confirm(prover, &self.region, budget)?,
            proof => proof,
        };
        let bug = || GaveUp::Unsolved("the table breaks the induction step, which is a bug".to_owned());
        Ok(Found { proof: proof.ok_or_else(bug)?, rounds: 1 })
    }

    /// The theorem on the whole goal, if each of its other heaps is like one of the table's.
    fn with_twins(&self, problem: &Problem) -> Result<Option<Found>, GaveUp> {
        let (Problem { game, goal, budget, .. }, known) = (*problem, self.table.family().members().len());
        let Kind::Heap(rules) = &game.kind else { return Ok(None) };
        let Ok(Some(twins)) = guess_twins(rules, goal, (&self.region, known), &budget.with_work(effort::QUOTIENT_WORK))
        else {
            return Ok(budget.check().map(|()| None)?);
        };
        if problem.all_heaps {
            return periodic_heaps::extend(problem, goal, &counting_like(&self.region, &twins));
        }
        let shorter = self.in_lists(problem)?;
        let region = shorter.as_ref().map_or(&self.region, |proof| proof.theorem.formula());
        problem.announce(format!("proving {}", goal.heaps_in_words()));
        problem.try_proving(&Prover::new(game, goal), &counting_like(region, &twins))
    }

    /// The theorem on the table's heaps as decision lists, if they are soon found and no longer than the diagram.
    fn in_lists(&self, problem: &Problem) -> Result<Option<Proof>, GaveUp> {
        if self.kinds > MOST_KINDS_FOR_LISTS {
            return Ok(None);
        }
        let lists = &mut Learner::of_lists(self.table.family().members().len());
        let known = KnownOutcomes::new(problem, Arc::clone(self.table), None)?;
        let budget = &problem.budget.with_work(effort::SHORTENING_WORK);
        match learning::learn(problem, lists, &known, budget, &mut Account::open(budget)) {
            Ok(Ok(proof)) if proof.theorem.formula().atom_count() <= self.region.atom_count() => Ok(Some(proof)),
            _ => Ok(problem.budget.check().map(|()| None)?),
        }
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
