//! Solves a heap game slice by slice, on hash-consed sets of positions.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::ladder::Ladder;
use super::steps::{IDENTITY, StepId, Steps};
use crate::budget::{Budget, Stop};
use crate::game::Convention;
use crate::table::diagram::{DiagramBuilder, shortest_loop};
use crate::table::{Diagram, Level, Node, NodeId};

/// Why an attempt ended without a diagram.
pub enum Setback {
    /// This level did not become periodic.
    Open(usize),
    Stopped(Stop),
}

type Set = u32;

#[derive(Clone, Copy)]
struct Head {
    level: usize,
    /// The budget on a bounded level, and the start of the loop on an unbounded one.
    detail: u32,
    length: u32,
}

pub struct Solver<'a> {
    ladder: &'a Ladder,
    costs: &'a [u32],
    budget: &'a Budget,
    steps: &'a Steps,
    moves: Vec<Option<StepId>>,
    words: Vec<u32>,
    known: HashTable<Set>,
    unions: HashMap<(Set, Set), Set>,
    stepped: HashMap<(StepId, Set), Set>,
    solved: HashMap<Set, Set>,
    scratch: Vec<Set>,
    work: u64,
}

pub fn solve(
    ladder: &Ladder,
    costs: &[u32],
    convention: Convention,
    limit: u32,
    budget: &Budget,
) -> Result<Diagram, Setback> {
    let mut steps = Steps::new();
    let moves = (ladder.options.iter().zip(costs))
        .map(|(options, &cost)| (!options.is_empty() && cost <= limit).then(|| steps.of_options(options, cost, costs)))
        .collect();
    let mut solver = Solver {
        ladder,
        costs,
        budget,
        steps: &steps,
        moves,
        words: vec![0; 2],
        known: HashTable::new(),
        unions: HashMap::default(),
        stepped: HashMap::default(),
        solved: HashMap::default(),
        scratch: Vec::new(),
        work: 0,
    };
    let won = solver.stuck(costs.len(), limit, convention == Convention::Misere, &mut HashMap::default());
    let root = solver.solve(won)?;
    let levels = ladder.heaps.iter().zip(costs).map(|(&heap, &cost)| Level { heap, cost }).collect();
    let mut builder = DiagramBuilder::new(levels);
    let root = solver.export(root, &mut HashMap::default(), &mut builder);
    Ok(builder.finish(root, limit))
}

impl Solver<'_> {
    fn head(&self, set: Set) -> Head {
        let words = &self.words[set as usize..];
        Head { level: (words[0] >> 16) as usize, detail: words[0] & 0xffff, length: words[1] }
    }

    fn child(&self, set: Set, head: Head, count: u32) -> Set {
        let index =
            if count < head.length { count } else { head.detail + (count - head.detail) % (head.length - head.detail) };
        self.words[(set + 2 + index) as usize]
    }

    /// The set whose children are on the scratch stack from `mark` on.
    fn make(&mut self, level: usize, mut detail: u32, mark: usize) -> Set {
        self.work += 1;
        if self.costs[level] == 0 {
            let (start, length) = shortest_loop(&self.scratch[mark..], detail as usize);
            self.scratch.truncate(mark + length);
            detail = start as u32;
        } else if self.scratch.len() == mark + 1 {
            return self.scratch.pop().unwrap_or_default();
        }
        let fresh = self.words.len() as Set;
        self.words.extend([(level as u32) << 16 | detail, (self.scratch.len() - mark) as u32]);
        self.words.extend(self.scratch.drain(mark..));
        let words = &self.words;
        let content = |set: Set| &words[set as usize..][..2 + words[set as usize + 1] as usize];
        let hash = |set: &Set| FixedState::default().hash_one(content(*set));
        let set = *self.known.entry(hash(&fresh), |&set| content(set) == content(fresh), hash).or_insert(fresh).get();
        if set != fresh {
            self.words.truncate(fresh as usize);
        }
        set
    }

    /// The positions with no move if `wanted`, and otherwise none.
    fn stuck(&mut self, levels: usize, left: u32, wanted: bool, memo: &mut HashMap<(usize, u32, bool), Set>) -> Set {
        let Some(level) = self.costs[..levels].iter().rposition(|&cost| cost <= left) else { return wanted.into() };
        if let Some(&set) = memo.get(&(level, left, wanted)) {
            return set;
        }
        let (cost, mark) = (self.costs[level], self.scratch.len());
        for count in 0..=left.checked_div(cost).unwrap_or(1) {
            let wanted = wanted && (count == 0 || self.ladder.options[level].is_empty());
            let child = self.stuck(level, left - count * cost, wanted, memo);
            self.scratch.push(child);
        }
        let set = self.make(level, if cost == 0 { 1 } else { left }, mark);
        memo.insert((level, left, wanted), set);
        set
    }

    fn union(&mut self, a: Set, b: Set) -> Set {
        let (a, b) = (a.min(b), a.max(b));
        if a == b || b < 2 {
            return b;
        }
        if let Some(&set) = self.unions.get(&(a, b)) {
            return set;
        }
        let (first, second, mark) = (self.head(a), self.head(b), self.scratch.len());
        let detail = first.detail.max(second.detail);
        let length = match self.costs[first.level] {
            0 => {
                let (one, other) = (first.length - first.detail, second.length - second.detail);
                detail + (1..=other).map(|times| times * one).find(|period| period % other == 0).unwrap_or(one)
            }
            _ => first.length,
        };
        for count in 0..length {
            let child = self.union(self.child(a, first, count), self.child(b, second, count));
            self.scratch.push(child);
        }
        let set = self.make(first.level, detail, mark);
        self.unions.insert((a, b), set);
        set
    }

    fn step(&mut self, id: StepId, set: Set) -> Set {
        if id == IDENTITY || set < 2 {
            return set;
        }
        let (step, head) = (self.steps.get(id), self.head(set));
        let cost = self.costs[head.level];
        if cost == 0 && step.height == 0 {
            return set;
        }
        if let Some(&result) = self.stepped.get(&(id, set)) {
            return result;
        }
        let detail = if cost == 0 { head.detail } else { head.detail - step.drop };
        let mark = self.scratch.len();
        for count in 0..detail.checked_div(cost).map_or(head.length, |most| most + 1) {
            let child = if step.height as usize == head.level + 1 {
                let mut all = None;
                for &(parts, below) in &step.branches {
                    let one = self.step(below, self.child(set, head, count + parts));
                    all = Some(all.map_or(one, |all| self.union(all, one)));
                }
                all.unwrap_or_default()
            } else {
                self.step(id, self.child(set, head, count))
            };
            self.scratch.push(child);
        }
        let result = self.make(head.level, detail, mark);
        self.stepped.insert((id, set), result);
        result
    }

    /// The P-positions, given those that are `won` by a move in a larger heap.
    fn solve(&mut self, won: Set) -> Result<Set, Setback> {
        if won < 2 {
            return Ok(1 - won);
        }
        if let Some(&set) = self.solved.get(&won) {
            return Ok(set);
        }
        if self.work > 10_000 {
            self.budget.spend(std::mem::take(&mut self.work) * 3).map_err(Setback::Stopped)?;
        }
        let (head, mark) = (self.head(won), self.scratch.len());
        let unbounded = self.costs[head.level] == 0;
        let mut detail = head.detail;
        for count in 0.. {
            let mut slice_won = self.child(won, head, count);
            if let Some(moves) = self.moves[head.level].filter(|_| count > 0) {
                let by_own_move = self.step(moves, self.scratch[self.scratch.len() - 1]);
                slice_won = self.union(slice_won, by_own_move);
            }
            let slice = self.solve(slice_won)?;
            if unbounded {
                let mut in_phase = (head.detail..count)
                    .rev()
                    .skip((head.length - head.detail - 1) as usize)
                    .step_by((head.length - head.detail) as usize);
                if let Some(start) = in_phase.find(|&earlier| self.scratch[mark + earlier as usize] == slice) {
                    detail = start;
                    break;
                }
                if count > (2 * head.length + 16).min(4096) {
                    return Err(Setback::Open(head.level));
                }
            }
            self.scratch.push(slice);
            if !unbounded && count + 1 == head.length {
                break;
            }
        }
        let set = self.make(head.level, detail, mark);
        self.solved.insert(won, set);
        Ok(set)
    }

    fn export(&self, set: Set, ids: &mut HashMap<Set, NodeId>, builder: &mut DiagramBuilder) -> NodeId {
        if set < 2 {
            return set;
        }
        if let Some(&id) = ids.get(&set) {
            return id;
        }
        let head = self.head(set);
        let children: Vec<_> =
            (0..head.length).map(|count| self.export(self.child(set, head, count), ids, builder)).collect();
        let (budget, loop_start) =
            if self.costs[head.level] == 0 { (0, Some(head.detail as usize)) } else { (head.detail, None) };
        let id = builder.add(Node { variable: head.level, budget, loop_start, children: &children });
        ids.insert(set, id);
        id
    }
}
