//! A part of a table that is small enough to embed in a report, as a decision diagram of true outcomes.

use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_core::game::{Outcome, p_if};
use nimstrata_table::{P_LEAF, Table};
use serde::{Deserialize, Serialize};

/// The most numbers in a sample, which is about 250 kB of JSON.
const MOST_ENTRIES: usize = 60_000;
/// The most steps that one attempt at a sample may take.
const MOST_STEPS: u64 = 400_000;
/// The largest count that a slice shows, with at most two variables and with more.
const WIDEST: [u64; 2] = [63, 39];

/// Labelled positions. There is a level for each variable, with the last on top.
///
/// Ids 0 and 1 are N and P, id `k + 2` is `nodes[k]`, and the root is last. A node lists its least value and then the
/// child of each value in turn, where `-k` passes over `k` values that have no data.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    /// Where the outcomes come from, in words.
    pub source: String,
    pub nodes: Vec<Vec<i64>>,
}

impl Sample {
    /// The positions of `table` near the origin, as many as fit. Any further `variables` are 0.
    pub fn of_table(table: &Table, variables: usize) -> Option<Self> {
        let costs = table.costs();
        let (mut limit, mut widest) = (table.bound().limit(), WIDEST[usize::from(costs.len() > 2)]);
        let reach = if table.diagram().is_some() { vec![u64::MAX; costs.len()] } else { table.reach() };
        while widest > 0 {
            let last = reach.iter().map(|&reach| reach.min(widest)).collect_vec();
            let box_size = last.iter().map(|last| last + 1).fold(1, u64::saturating_mul);
            let surely_too_many = costs.iter().all(|&cost| cost == 0) && box_size > MOST_STEPS;
            if table.diagram().is_some() || !surely_too_many {
                let (pool, copies, position) = (Pool::default(), HashMap::new(), vec![0; costs.len()]);
                let mut copier = Copier { table, costs: &costs, last, pool, copies, position, steps: 0 };
                let root = copier.copy(table.diagram().map_or(0, |diagram| diagram.root()), costs.len(), limit);
                let absent = |below: Option<i64>, _| copier.pool.add(below.map(|below| (0, below)).as_slice());
                if root.and_then(|root| (costs.len()..variables).try_fold(root, absent)).is_ok() {
                    let part = (variables > costs.len()).then(|| format!(", for {}", table.family().heaps_in_words()));
                    let extent =
                        if table.is_exact() { "of every position".to_owned() } else { format!("to {}", table.bound()) };
                    return copier.pool.finish(format!("the table {extent}{}", part.unwrap_or_default()));
                }
            }
            (limit, widest) = (limit * 3 / 4, widest * 3 / 4);
        }
        None
    }

    /// The rows of a user's table that lie nearest the origin, as many as fit. No two rows may conflict.
    pub fn of_rows<'a>(rows: impl IntoIterator<Item = (&'a [i64], bool)>) -> Option<Self> {
        // A browser holds integers exactly only up to 2^53.
        let distance = |row: &[i64]| row.iter().map(|value| value.unsigned_abs()).max().unwrap_or(0);
        let rows = rows.into_iter().filter(|(row, _)| distance(row) < 1 << 50);
        let mut rows = rows.k_smallest_by_key(MOST_ENTRIES, |&(row, _)| (distance(row), row)).collect_vec();
        while let Some(&(first, _)) = rows.first() {
            let sorted = rows.iter().copied().sorted_by(|a, b| a.0.iter().rev().cmp(b.0.iter().rev())).collect_vec();
            let mut pool = Pool::default();
            if pool.add_rows(&sorted, first.len()).is_ok() {
                return pool.finish("the table that was fitted".to_owned());
            }
            rows.truncate(rows.len() / 2);
        }
        None
    }

    /// The true outcome of `position`, if the sample holds it.
    pub fn outcome(&self, position: &[i64]) -> Option<Outcome> {
        let step = |id: usize, &value: &i64| self.children(id).find(|child| child.0 == value).map(|child| child.1);
        position.iter().rev().try_fold(self.nodes.len() + 1, step).map(|leaf| p_if(leaf == 1))
    }

    /// The pairs of a value and its child.
    fn children(&self, id: usize) -> impl Iterator<Item = (i64, usize)> {
        let node = id.checked_sub(2).and_then(|index| self.nodes.get(index)).map_or(&[][..], Vec::as_slice);
        let mut next = node.first().copied().unwrap_or(0);
        node.iter().skip(1).filter_map(move |&entry| {
            let value = next;
            next = next.saturating_sub(entry.min(-1));
            usize::try_from(entry).ok().map(|child| (value, child))
        })
    }
}

struct TooBig;

/// Nodes from the bottom up, with equal ones stored once.
#[derive(Default)]
struct Pool {
    ids: HashMap<Vec<i64>, i64>,
    entries: usize,
}

impl Pool {
    /// The id of the node with these values, in rising order, and children. There is none without a child.
    fn add(&mut self, children: &[(i64, i64)]) -> Result<Option<i64>, TooBig> {
        let Some(&(least, _)) = children.first() else { return Ok(None) };
        let (mut node, mut next) = (vec![least], least);
        for &(value, child) in children {
            node.extend((value > next).then_some(next - value).into_iter().chain([child]));
            next = value + 1;
        }
        let fresh = self.ids.len() as i64 + 2;
        let id = *self.ids.entry(node).or_insert_with_key(|node| {
            self.entries += node.len();
            fresh
        });
        if self.entries > MOST_ENTRIES { Err(TooBig) } else { Ok(Some(id)) }
    }

    /// The node of `rows`, which are sorted and differ only in their first `levels` entries.
    fn add_rows(&mut self, rows: &[(&[i64], bool)], levels: usize) -> Result<Option<i64>, TooBig> {
        let Some(variable) = levels.checked_sub(1) else { return Ok(Some(rows[0].1.into())) };
        let mut children = Vec::new();
        for alike in rows.chunk_by(|a, b| a.0[variable] == b.0[variable]) {
            children.extend(self.add_rows(alike, variable)?.map(|child| (alike[0].0[variable], child)));
        }
        self.add(&children)
    }

    fn finish(self, source: String) -> Option<Sample> {
        let nodes = self.ids.into_iter().sorted_by_key(|&(_, id)| id).map(|(node, _)| node).collect_vec();
        (!nodes.is_empty()).then_some(Sample { source, nodes })
    }
}

/// Copies a table's diagram node by node, or a table without one position by position.
struct Copier<'a> {
    table: &'a Table,
    costs: &'a [u64],
    /// The largest value to copy, for each variable.
    last: Vec<u64>,
    pool: Pool,
    copies: HashMap<(u32, usize, u64), Option<i64>>,
    position: Vec<u64>,
    steps: u64,
}

impl Copier<'_> {
    /// Copies the first `levels` variables below `node`, as far as they cost at most `left`.
    fn copy(&mut self, node: u32, levels: usize, left: u64) -> Result<Option<i64>, TooBig> {
        self.steps += 1;
        if self.steps > 2 * MOST_STEPS {
            return Err(TooBig);
        }
        let diagram = self.table.diagram();
        let Some(variable) = levels.checked_sub(1) else {
            let looked_up = || self.table.outcome(&self.position).map(Outcome::is_p);
            return Ok(diagram.map_or_else(looked_up, |_| Some(node == P_LEAF)).map(i64::from));
        };
        let left = if self.costs[..levels].iter().all(|&cost| cost == 0) { 0 } else { left };
        if let Some(&copy) = self.copies.get(&(node, levels, left)) {
            return Ok(copy);
        }
        let cost = self.costs[variable];
        let mut children = Vec::new();
        for count in (0..=self.last[variable]).take_while(|count| count * cost <= left) {
            let Some(below) = diagram.map_or(Some(0), |diagram| diagram.step(node, variable, count)) else { break };
            self.position[variable] = count;
            children.extend(self.copy(below, variable, left - count * cost)?.map(|child| (count as i64, child)));
        }
        let copy = self.pool.add(&children)?;
        if diagram.is_some() {
            self.copies.insert((node, levels, left), copy);
        }
        Ok(copy)
    }
}
