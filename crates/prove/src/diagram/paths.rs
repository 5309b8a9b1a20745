//! Finds cheap and varied paths through a diagram.

use fastrand::Rng;
use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_check::Poller;
use nimstrata_check::sets::{EMPTY, FULL, Set};

use super::space::{Edge, Path, Space, reachable};
use crate::verdict::Undecided;

/// A path that takes the cheapest edge of each node, but a random one at about one node in four.
pub fn wander(space: &Space, root: Set, random: &mut Rng) -> Path {
    let mut step = |node: Set| {
        let live = (node > FULL).then(|| space.edges(node).filter(|edge| edge.child != EMPTY))?;
        if random.u32(..4) == 0 {
            live.min_by_key(|_| random.u32(..))
        } else {
            live.min_by_key(|edge| space.cost(edge))
        }
    };
    std::iter::successors(step(root), |edge| step(edge.child)).collect()
}

/// The cheapest path of `root`, and the cheapest through each other edge: at most `count`, in order of cost.
pub fn cheapest(space: &Space, root: Set, count: usize, poller: &mut Poller) -> Result<Vec<Path>, Undecided> {
    let nodes = reachable(&space.diagram.sets, root);
    let live = |node| space.edges(node).filter(|edge| edge.child != EMPTY);
    // For each node, the cost and the first edge of the cheapest way down; and the last step of the way to it.
    let mut down: HashMap<Set, (u128, Option<Edge>)> = [(FULL, (0, None))].into_iter().collect();
    let mut up: HashMap<Set, (u128, Option<(Set, Edge)>)> = [(root, (0, None))].into_iter().collect();
    for &node in &nodes {
        poller.tick(64)?;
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
            if down[&node]
                .1
                .is_some_and(|best| (best.span.residue, best.span.least) != (edge.span.residue, edge.span.least))
            {
                detours.push((1 + cost + down[&edge.child].0, node, Some(edge)));
            }
        }
    }
    let through = |(_, node, detour): (u128, Set, Option<Edge>)| {
        let before = std::iter::successors(up[&node].1, |(parent, _)| up[parent].1).map(|(_, edge)| edge);
        let after = std::iter::successors(detour.or(down[&node].1), |edge| down[&edge.child].1);
        before.chain(after).sorted_by_key(|edge| edge.level).collect()
    };
    Ok(detours.into_iter().k_smallest_by_key(count, |detour| detour.0).map(through).collect())
}
