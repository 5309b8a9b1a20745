//! The finished decision diagram of a heap game's P-positions.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use nimstrata_core::game::{Outcome, p_if};

pub(super) use nimstrata_core::sequence::shortest_loop;

/// Names a set of positions within one [`Diagram`]. Equal sets (of one level and budget) have equal ids.
pub type NodeId = u32;

/// The leaf of N-positions.
pub const N_LEAF: NodeId = 0;
/// The leaf of P-positions.
pub const P_LEAF: NodeId = 1;

/// One variable of a diagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    /// The heap size that it counts.
    pub heap: u32,
    /// What each such heap takes from the budget: 0 if there may be any number of them.
    pub cost: u32,
}

/// A case split on the number of heaps of one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node<'a> {
    /// The index of the variable, in the family and in [`Diagram::levels`].
    pub variable: usize,
    /// What this and the smaller heaps may cost together. It is 0 on an unbounded level.
    pub budget: u32,
    /// On an unbounded level, the child from which the list repeats for ever.
    pub loop_start: Option<usize>,
    /// The rest of the diagram for 0, 1, 2, … heaps of this size.
    pub children: &'a [NodeId],
}

impl Node<'_> {
    /// The child for `count` heaps, unless the budget does not allow so many.
    pub fn child(&self, count: u64) -> Option<NodeId> {
        let index = match self.loop_start {
            Some(start) if count >= self.children.len() as u64 => {
                start as u64 + (count - start as u64) % (self.children.len() - start) as u64
            }
            _ => count,
        };
        self.children.get(usize::try_from(index).ok()?).copied()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Record {
    variable: u32,
    /// The budget on a bounded level, and the start of the loop on an unbounded one.
    detail: u32,
    first_child: u32,
    children: u32,
}

/// The outcome of every position whose cost is within a budget.
///
/// The largest heap is on top and the unbounded levels are at the bottom. A path visits every level except those
/// whose heap costs more than what is left of the budget. Children have smaller ids than their parents.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagram {
    levels: Vec<Level>,
    budget: u32,
    root: NodeId,
    records: Vec<Record>,
    children: Vec<NodeId>,
}

impl Diagram {
    /// The variables, smallest heap first.
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// The largest cost of a position that the diagram holds.
    pub fn budget(&self) -> u32 {
        self.budget
    }

    pub fn root(&self) -> NodeId {
        self.root
    }

    /// The number of ids in use, with the two leaves.
    pub fn id_count(&self) -> usize {
        self.records.len() + 2
    }

    /// The node called `id`, or `None` for a leaf.
    pub fn node(&self, id: NodeId) -> Option<Node<'_>> {
        let record = self.records[id.checked_sub(2)? as usize];
        let unbounded = self.levels[record.variable as usize].cost == 0;
        Some(Node {
            variable: record.variable as usize,
            budget: if unbounded { 0 } else { record.detail },
            loop_start: unbounded.then_some(record.detail as usize),
            children: &self.children[record.first_child as usize..][..record.children as usize],
        })
    }

    /// Every node but the leaves, children first.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = (NodeId, Node<'_>)> {
        (2..self.id_count() as NodeId).filter_map(|id| Some((id, self.node(id)?)))
    }

    /// Goes from `id` past the level `variable` with `count` heaps, also where the path leaves that level out.
    pub fn step(&self, id: NodeId, variable: usize, count: u64) -> Option<NodeId> {
        match self.node(id) {
            Some(node) if node.variable == variable => node.child(count),
            _ => (count == 0).then_some(id),
        }
    }

    /// The outcome of `position`, unless it costs more than the budget.
    pub fn outcome(&self, position: &[u64]) -> Option<Outcome> {
        let mut steps = position.iter().enumerate().rev();
        let leaf = steps.try_fold(self.root, |id, (variable, &count)| self.step(id, variable, count))?;
        Some(p_if(leaf == P_LEAF))
    }

    /// The diagram of the positions that use only the variables `kept`, which are in rising order.
    pub fn restrict(&self, kept: &[usize]) -> Self {
        let mut builder = DiagramBuilder::new(kept.iter().map(|&variable| self.levels[variable]).collect());
        let mut copies = vec![None; self.id_count()];
        let root = self.copy_kept(self.root, kept, &mut copies, &mut builder);
        builder.finish(root, self.budget)
    }

    /// Adds levels on top for `heaps`, none of which the budget can afford.
    pub(super) fn add_unaffordable(&mut self, heaps: &[u32]) {
        self.levels.extend(heaps.iter().map(|&heap| Level { heap, cost: self.budget + 1 }));
    }

    fn copy_kept(&self, id: NodeId, kept: &[usize], copies: &mut [Option<NodeId>], to: &mut DiagramBuilder) -> NodeId {
        let Some(node) = self.node(id) else { return id };
        if let Some(copy) = copies[id as usize] {
            return copy;
        }
        let copy = match kept.binary_search(&node.variable) {
            Err(_) => self.copy_kept(node.children[0], kept, copies, to),
            Ok(variable) => {
                let mut children: Vec<_> =
                    node.children.iter().map(|&child| self.copy_kept(child, kept, copies, to)).collect();
                let loop_start = node.loop_start.map(|start| {
                    let (start, length) = shortest_loop(&children, start);
                    children.truncate(length);
                    start
                });
                to.add(Node { variable, loop_start, children: &children, ..node })
            }
        };
        copies[id as usize] = Some(copy);
        copy
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.records) + size_of_val(&*self.children)
    }
}

/// Makes a [`Diagram`] from the bottom up, storing equal nodes once.
pub(super) struct DiagramBuilder {
    diagram: Diagram,
    known: HashTable<NodeId>,
}

impl DiagramBuilder {
    pub fn new(levels: Vec<Level>) -> Self {
        let diagram = Diagram { levels, budget: 0, root: N_LEAF, records: Vec::new(), children: Vec::new() };
        Self { diagram, known: HashTable::new() }
    }

    /// The nodes added so far.
    pub fn partial(&self) -> &Diagram {
        &self.diagram
    }

    /// The id of `node`, whose loop must be as short as possible.
    pub fn add(&mut self, node: Node<'_>) -> NodeId {
        let diagram = &mut self.diagram;
        let hash = |node: Option<Node<'_>>| FixedState::default().hash_one(node);
        if let Some(&id) = self.known.find(hash(Some(node)), |&id| diagram.node(id) == Some(node)) {
            return id;
        }
        let id = diagram.id_count() as NodeId;
        diagram.records.push(Record {
            variable: node.variable as u32,
            detail: node.loop_start.map_or(node.budget, |start| start as u32),
            first_child: diagram.children.len() as u32,
            children: node.children.len() as u32,
        });
        diagram.children.extend_from_slice(node.children);
        self.known.insert_unique(hash(Some(node)), id, |&id| hash(diagram.node(id)));
        id
    }

    pub fn finish(self, root: NodeId, budget: u32) -> Diagram {
        let mut diagram = Diagram { root, budget, ..self.diagram };
        diagram.records.shrink_to_fit();
        diagram.children.shrink_to_fit();
        diagram
    }
}
