//! Finds cheap and varied paths through a diagram.

use fastrand::Rng;
use hashbrown::HashMap;
use itertools::Itertools;

use super::build::Space;
use super::grid::Cell;
use super::store::{ALL, Id, NONE};
use crate::Undecided;
use crate::verdict::Meter;

/// Neighbouring cells of one residue that lead from a node to the same child, taken as one.
#[derive(Clone, Copy)]
pub struct Edge {
    pub level: usize,
    pub span: Cell,
    pub child: Id,
}

pub type Path = Vec<Edge>;

impl Space {
    pub fn edges(&self, node: Id) -> impl Iterator<Item = Edge> {
        let level = self.store.level(node);
        let cells = self.grid.lines[level].cells.iter().zip(self.store.children(node));
        let mut single = cells.map(move |(&span, &child)| Edge { level, span, child }).peekable();
        std::iter::from_fn(move || {
            let mut edge = single.next()?;
            while let Some(next) =
                single.next_if(|next| next.child == edge.child && next.span.residue == edge.span.residue)
            {
                edge.span.high = next.span.high;
            }
            Some(edge)
        })
    }

    /// Whether `diagram` holds the cells of these values of the lines.
    pub fn has_values(&self, mut diagram: Id, value: impl Fn(usize) -> i128) -> bool {
        while diagram > ALL {
            let level = self.store.level(diagram);
            diagram = self.store.children(diagram)[self.grid.lines[level].locate(value(level))];
        }
        diagram == ALL
    }

    /// Whether `diagram` holds the cheapest corner of `path`.
    pub fn has_path(&self, diagram: Id, path: &Path) -> bool {
        self.has_values(diagram, |level| {
            path.iter().find(|edge| edge.level == level).map_or(0, |edge| edge.span.member())
        })
    }

    /// A guess at what an edge adds to the size of a point. The variables pay for most of what a form needs.
    fn cost(&self, edge: &Edge) -> u128 {
        let line = &self.grid.lines[edge.level];
        edge.span.member().unsigned_abs() * u128::from(line.cost) * if line.variable.is_some() { 4 } else { 1 }
    }
}

/// A path that takes the cheapest edge of each node, but a random one at about one node in four.
pub fn wander(space: &Space, root: Id, random: &mut Rng) -> Path {
    let mut step = |node: Id| {
        let live = (node > ALL).then(|| space.edges(node).filter(|edge| edge.child != NONE))?;
        if random.u32(..4) == 0 {
            live.min_by_key(|_| random.u32(..))
        } else {
            live.min_by_key(|edge| space.cost(edge))
        }
    };
    std::iter::successors(step(root), |edge| step(edge.child)).collect()
}

/// The cheapest path of `root`, and the cheapest through each other edge: at most `count`, in order of cost.
pub fn cheapest(space: &Space, root: Id, count: usize, meter: &mut Meter) -> Result<Vec<Path>, Undecided> {
    let nodes = space.store.reachable(root);
    let live = |node| space.edges(node).filter(|edge| edge.child != NONE);
    // For each node, the cost and the first edge of the cheapest way down; and the last step of the way to it.
    let mut down: HashMap<Id, (u128, Option<Edge>)> = [(ALL, (0, None))].into_iter().collect();
    let mut up: HashMap<Id, (u128, Option<(Id, Edge)>)> = [(root, (0, None))].into_iter().collect();
    for &node in &nodes {
        meter.spend(8)?;
        let ways = live(node).map(|edge| (space.cost(&edge) + down[&edge.child].0, Some(edge)));
        down.insert(node, ways.min_by_key(|way| way.0).unwrap_or_default());
    }
    let mut detours = vec![(0, root, None)];
    for &node in nodes.iter().rev() {
        let above = up[&node].0;
        for edge in live(node) {
            let cost = above + space.cost(&edge);
            if up.get(&edge.child).is_none_or(|known| cost < known.0) {
                up.insert(edge.child, (cost, Some((node, edge))));
            }
            if down[&node].1.is_some_and(|best| best.span != edge.span) {
                detours.push((1 + cost + down[&edge.child].0, node, Some(edge)));
            }
        }
    }
    let through = |(_, node, detour): (u128, Id, Option<Edge>)| {
        let before = std::iter::successors(up[&node].1, |(parent, _)| up[parent].1).map(|(_, edge)| edge);
        let after = std::iter::successors(detour.or(down[&node].1), |edge| down[&edge.child].1);
        before.chain(after).sorted_by_key(|edge| edge.level).collect()
    };
    Ok(detours.into_iter().k_smallest_by_key(count, |detour| detour.0).map(through).collect())
}
