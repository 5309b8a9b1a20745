//! The keys under which a search remembers positions. Positions with equal keys are the same game.
//!
//! The key of a weighted graph spells out the part that the token can reach, with its vertices renumbered. Any
//! numbering would be sound. Ours comes from colour refinement, with ties broken one vertex at a time, so that twins,
//! and nearly all other isomorphic positions, meet in one key. Hashes choose the numbering and never enter the key.

use itertools::Itertools;

use crate::moves::Shift;
use crate::saved::put;

/// The graph of a game of Nim on a graph.
#[derive(Debug)]
pub struct Edges {
    vertices: usize,
    /// The ends of the edge of each weight.
    ends: Vec<(usize, usize)>,
}

impl Edges {
    /// The graph, if `shifts` go there and back along the edge of each entry in turn, and lower it by any amount.
    pub fn of(shifts: &[Shift], vertices: usize, entries: usize) -> Option<Self> {
        let edge = |((there, back), entry): ((&Shift, &Shift), usize)| {
            let (from, to) = there.token?;
            let lowers = [there, back].iter().all(|shift| shift.repeats && shift.vectors == [[(entry, 1)]]);
            (lowers && back.token == Some((to, from))).then_some((from, to))
        };
        let ends = shifts.iter().tuples().zip(1..).map(edge).collect::<Option<_>>()?;
        (shifts.len() == 2 * (entries - 1)).then_some(Self { vertices, ends })
    }

    pub fn key(&self, position: &[u64]) -> Box<[u8]> {
        let live = self.ends.iter().zip(&position[1..]).filter(|(_, weight)| **weight > 0);
        let mut live = live.map(|(&(a, b), &weight)| (a, b, weight)).collect_vec();
        let reached = reach(self.vertices, &live, position[0] as usize);
        let mut labels = vec![usize::MAX; self.vertices];
        reached.iter().enumerate().for_each(|(label, &vertex)| labels[vertex] = label);
        live.retain(|&(a, ..)| labels[a] != usize::MAX);
        relabel(&mut live, &labels);
        let labels = numbering(reached.len(), &live);
        relabel(&mut live, &labels);
        live.sort_unstable();
        pack(live.iter().flat_map(|&(a, b, weight)| [(a * self.vertices + b) as u64, weight]))
    }

    /// For the index of a shift, the replies to it along other edges. A move that leaves few is the likeliest to win,
    /// and the cheapest to refute.
    pub fn replies(&self, position: &[u64]) -> impl Fn(usize) -> u64 {
        let mut around = vec![0_u64; self.vertices];
        for (&(a, b), &weight) in self.ends.iter().zip(&position[1..]) {
            (around[a], around[b]) = (around[a].saturating_add(weight), around[b].saturating_add(weight));
        }
        move |shift| {
            let (a, b) = self.ends[shift / 2];
            around[if shift % 2 == 0 { b } else { a }] - position[1 + shift / 2]
        }
    }
}

type WeightedEdge = (usize, usize, u64);

/// The vertices that can be reached from `start`, which comes first.
fn reach(vertices: usize, edges: &[WeightedEdge], start: usize) -> Vec<usize> {
    let mut seen = vec![false; vertices];
    seen[start] = true;
    let mut reached = Vec::with_capacity(vertices);
    reached.push(start);
    loop {
        let before = reached.len();
        for &(a, b, _) in edges {
            if seen[a] != seen[b] {
                reached.push(if seen[a] { b } else { a });
                (seen[a], seen[b]) = (true, true);
            }
        }
        if reached.len() == before || reached.len() == vertices {
            return reached;
        }
    }
}

fn relabel(edges: &mut [WeightedEdge], labels: &[usize]) {
    for (a, b, _) in edges {
        (*a, *b) = (labels[*a].min(labels[*b]), labels[*a].max(labels[*b]));
    }
}

/// A new number for each vertex. Vertex 0, which has the token, keeps its own.
fn numbering(vertices: usize, edges: &[WeightedEdge]) -> Vec<usize> {
    let mut colours = vec![0; vertices];
    colours[0] = 1;
    let mut next = colours.clone();
    let mut order = (1..vertices).collect_vec();
    let mut classes = 0;
    // Every other round splits a class, unless hashes collide. Then the order is merely a worse one.
    for round in 0..2 * vertices as u64 {
        next.iter_mut().zip(&colours).for_each(|(next, &colour)| *next = mix(colour, 0));
        for &(a, b, weight) in edges {
            next[a] = next[a].wrapping_add(mix(colours[b], weight));
            next[b] = next[b].wrapping_add(mix(colours[a], weight));
        }
        std::mem::swap(&mut colours, &mut next);
        order.sort_unstable_by_key(|&vertex| colours[vertex]);
        let Some(tie) = order.windows(2).find(|pair| colours[pair[0]] == colours[pair[1]]) else { break };
        let before = std::mem::replace(&mut classes, order.chunk_by(|&a, &b| colours[a] == colours[b]).count());
        if classes == before {
            colours[tie[0]] = mix(colours[tie[0]], round + 1);
            classes += 1;
        }
    }
    let mut labels = vec![0; vertices];
    order.iter().zip(1..).for_each(|(&vertex, label)| labels[vertex] = label);
    labels
}

fn mix(colour: u64, salt: u64) -> u64 {
    let product =
        (colour ^ salt.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)).wrapping_mul(0xd6e8_feb8_6659_fd93);
    product ^ product >> 29
}

/// The key that spells out `numbers`.
pub fn pack(numbers: impl Iterator<Item = u64>) -> Box<[u8]> {
    let mut bytes = Vec::with_capacity(numbers.size_hint().0);
    put(&mut bytes, numbers);
    bytes.into()
}
