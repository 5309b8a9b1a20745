//! The checker's diagrams, with what a search needs beside them: edges, their costs, and tests of single cells.

use hashbrown::HashSet;
use nimstrata_check::axes::{Cell, Level};
use nimstrata_check::diagram::Diagram;
use nimstrata_check::sets::{FULL, Set, Sets};

pub struct Space<'a> {
    pub diagram: Diagram<'a>,
    pub levels: &'a [Level],
    /// For each level, what a step away from 0 is taken to add to the size of a point.
    pub costs: Vec<u128>,
    pub variables: usize,
}

/// Neighbouring cells of one residue that lead from a node to the same child, taken as one.
#[derive(Clone, Copy)]
pub struct Edge {
    pub level: usize,
    pub span: Cell,
    pub child: Set,
}

pub type Path = Vec<Edge>;

impl Edge {
    /// The value that is nearest to 0, roughly.
    pub fn member(&self) -> i128 {
        self.span.residue.clamp(self.span.least.unwrap_or(i128::MIN), self.span.most.unwrap_or(i128::MAX))
    }
}

impl Space<'_> {
    pub fn edges(&self, node: Set) -> impl Iterator<Item = Edge> {
        let level = self.diagram.sets.level(node);
        let cells = self.levels[level].cells.iter().zip(self.diagram.sets.children(node));
        let mut single = cells.map(move |(&span, &child)| Edge { level, span, child }).peekable();
        std::iter::from_fn(move || {
            let mut edge = single.next()?;
            while let Some(next) =
                single.next_if(|next| next.child == edge.child && next.span.residue == edge.span.residue)
            {
                edge.span.most = next.span.most;
            }
            Some(edge)
        })
    }

    pub fn cost(&self, edge: &Edge) -> u128 {
        edge.member().unsigned_abs() * self.costs[edge.level]
    }

    /// Whether `set` holds the choice of one `cell` for each level.
    pub fn contains(&self, mut set: Set, cell: impl Fn(usize) -> usize) -> bool {
        while set > FULL {
            set = self.diagram.sets.children(set)[cell(self.diagram.sets.level(set))];
        }
        set == FULL
    }

    /// Whether `set` holds the cheapest corner of `path`.
    pub fn has_path(&self, set: Set, path: &Path) -> bool {
        let value = |level| path.iter().find(|edge| edge.level == level).map_or(0, Edge::member);
        self.contains(set, |level| self.levels[level].cell_of(value(level)))
    }
}

/// The nodes below `root`, children first.
pub fn reachable(sets: &Sets, root: Set) -> Vec<Set> {
    let (mut nodes, mut seen, mut next) = (Vec::from_iter((root > FULL).then_some(root)), HashSet::new(), 0);
    while let Some(&node) = nodes.get(next) {
        nodes.extend(sets.children(node).iter().filter(|&&child| child > FULL && seen.insert(child)));
        next += 1;
    }
    nodes.sort_unstable();
    nodes
}
