//! Points at which the parts of a circuit matter, found by random steps from such points.

use fastrand::Rng;
use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::Atom;

use super::circuit::{Circuit, Gate, everywhere, passes};

/// A point is kept if it is among the first so many at which some wire matters with some value.
const WITNESSES: u8 = 3;
/// Exploring ends when so many batches in a row have shown no wire to matter for the first time.
const PATIENCE: usize = 150;
/// A small circuit has less: a batch for so many gates. Its judge is quick, and finds what is missed.
const GATES_PER_BATCH: usize = 4;
/// So many steps are tried in search of one that stays within the context.
const MOST_TRIES: usize = 200;

pub type Point = Vec<u16>;

pub struct Samples<'a> {
    /// They all satisfy the context.
    pub points: Vec<Point>,
    variables: usize,
    context: &'a [Atom],
    rng: Rng,
}

impl<'a> Samples<'a> {
    pub fn new(variables: usize, context: &'a [Atom]) -> Self {
        Self { points: Vec::new(), variables, context, rng: Rng::with_seed(1) }
    }

    /// Adds those of `points` that are small enough and new, and says whether there were any.
    pub fn add(&mut self, points: &[Vec<u64>]) -> bool {
        let small = points.iter().filter_map(|point| point.iter().map(|&entry| entry.try_into().ok()).collect());
        let new = small.filter(|point: &Point| !self.points.contains(point)).collect_vec();
        self.points.extend_from_slice(&new);
        !new.is_empty()
    }

    /// Up to 64 points within the context, each a few steps from one of `seeds`, or else from the origin.
    pub fn near(&mut self, seeds: &[Point]) -> Vec<Point> {
        let (origin, rng) = (vec![0; self.variables], &mut self.rng);
        let is_within = |point: &Point| {
            let sum = |atom: &Atom| {
                atom.form.terms().iter().map(|&(at, factor)| i128::from(factor) * i128::from(point[at])).sum()
            };
            self.context.iter().all(|atom| passes(atom.test, sum(atom)))
        };
        let neighbour = |_| {
            // The latest seeds have had the fewest turns.
            let first = if rng.bool() { 0 } else { seeds.len() - seeds.len().div_ceil(8) };
            let seed = seeds.get(rng.usize(first..seeds.len().max(1))).unwrap_or(&origin);
            let mut point = seed.clone();
            (0..MOST_TRIES).any(|_| is_within(step_from(seed, &mut point, rng))).then_some(point)
        };
        (0..64).filter_map(neighbour).collect()
    }

    /// Adds points at which some wire of `circuit` matters as it does at few others.
    pub fn explore(&mut self, circuit: &Circuit, budget: &Budget) -> Result<(), Stop> {
        let mut witnesses = circuit.gates.iter().map(|gate| vec![[0; 2]; gate.wires().len()]).collect_vec();
        for batch in self.points.chunks(64) {
            budget.spend(circuit.work())?;
            news(circuit, batch, &mut witnesses);
        }
        let most_patience = PATIENCE.min(circuit.gates.len().div_ceil(GATES_PER_BATCH));
        let (mut seeds, mut patience) = (self.points.clone(), most_patience);
        while patience > 0 {
            budget.spend(2 * circuit.work())?;
            let batch = self.near(&seeds);
            let (useful, is_first) = news(circuit, &batch, &mut witnesses);
            seeds.extend(chosen(&batch, useful).cloned());
            patience = if is_first { most_patience } else { patience - 1 };
        }
        self.points = seeds;
        Ok(())
    }
}

/// The points of `batch` whose bits are set.
pub fn chosen(batch: &[Point], bits: u64) -> impl Iterator<Item = &Point> {
    batch.iter().enumerate().filter(move |(bit, _)| bits >> bit & 1 == 1).map(|(_, point)| point)
}

/// Makes `point` one that is a few steps from `seed`.
fn step_from<'a>(seed: &Point, point: &'a mut Point, rng: &mut Rng) -> &'a Point {
    point.copy_from_slice(seed);
    for _ in 0..rng.usize(1..4).min(point.len()) {
        // Most entries of a point that matters are 0, and half of all steps should change one of the others.
        let start = rng.usize(..point.len());
        let positive = rng.bool().then(|| (start..point.len()).chain(0..start).find(|&at| point[at] > 0));
        let entry = &mut point[positive.flatten().unwrap_or(start)];
        *entry = match rng.u8(..8) {
            0 => 0,
            1 | 2 => entry.saturating_sub(1),
            3 => entry.saturating_sub(2),
            4 | 5 => entry.saturating_add(1),
            6 => entry.saturating_add(2),
            _ => entry.saturating_add(rng.u16(1..7)),
        };
    }
    point
}

/// Counts the `witnesses` among `batch`. Gives the points that were needed, and whether one was the first of its kind.
///
/// A wire is taken to matter if a path of deciding wires leads from it to the root, which is nearly exact.
fn news(circuit: &Circuit, batch: &[Point], witnesses: &mut [Vec<[u8; 2]>]) -> (u64, bool) {
    let values = circuit.values(batch);
    let read = |wire: usize| values[wire / 2] ^ everywhere(wire % 2 == 1);
    let (mut matters, mut useful, mut is_first) = (vec![0; values.len()], 0u64, false);
    matters[circuit.root()] = u64::MAX.checked_shr(64 - batch.len() as u32).unwrap_or(0);
    for (index, gate) in circuit.gates.iter().enumerate().rev() {
        let fail = |(one, two): (u64, u64), &wire: &usize| (one | !read(wire), two | one & !read(wire));
        let (one_fails, two_fail) = gate.wires().iter().fold((0, 0), fail);
        for (place, &wire) in gate.wires().iter().enumerate() {
            let decides = matters[index]
                & match *gate {
                    Gate::If([guard, then, otherwise]) => {
                        [read(then) ^ read(otherwise), read(guard), !read(guard)][place]
                    }
                    _ => !one_fails | !two_fail & !read(wire),
                };
            matters[wire / 2] |= decides;
            for (count, points) in witnesses[index][place].iter_mut().zip([decides & read(wire), decides & !read(wire)])
            {
                if points != 0 && *count < WITNESSES {
                    is_first |= *count == 0;
                    *count += 1;
                    useful |= if points & useful == 0 { 1 << points.trailing_zeros() } else { 0 };
                }
            }
        }
    }
    (useful, is_first)
}
