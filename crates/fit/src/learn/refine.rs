//! Puts the automaton to random tests, and opens the variables that turn out not to be periodic.

use fastrand::Rng;
use hashbrown::HashSet;
use itertools::Itertools;
use nimstrata_core::budget::Budget;

use super::automaton::Automaton;
use super::oracle::{Oracle, nudge, raised, sum};
use super::slice::Slice;
use super::{LearnError, Learner};

/// Random points that must find no flaw in the automaton before it is trusted.
const AUTOMATON_TRIALS: usize = 20_000;
/// This many flaws end a test of the automaton early.
const ENOUGH_FLAWS: usize = 200;
/// Random points at which a variable must repeat to be taken as periodic.
const PERIOD_TRIALS: usize = 4_000;

impl Learner {
    /// Refines the automaton until neither the counterexamples nor random points show a flaw in it.
    pub(super) fn automaton(&mut self, oracle: &Oracle, budget: &Budget) -> Result<Automaton, LearnError> {
        let everything = (0..oracle.variables()).collect_vec();
        let origin = vec![0; everything.len()];
        self.tests.add(origin.clone());
        loop {
            let automaton = Automaton::build(&mut self.tests, &self.open, oracle, budget)?;
            let drifts = |&(step, &variable): &(usize, &usize)| {
                (0..automaton.states.len()).any(|state| automaton.orbit(state, step).1 > threshold(variable, oracle))
            };
            if let Some((_, &variable)) = automaton.periodic.iter().enumerate().find(drifts) {
                self.open[variable] = true;
                continue;
            }
            let known = self.tests.points().iter().chain(self.slices.values().flat_map(Slice::points)).collect_vec();
            let rng = &mut self.rng;
            let trials = (0..AUTOMATON_TRIALS).map(|trial| {
                let mut point = known[rng.usize(..known.len())].clone();
                match trial % 4 {
                    0 => return oracle.sample(&origin, &everything, rng),
                    1 => point = sum(&point, &automaton.states[rng.usize(..automaton.states.len())].point),
                    _ => nudge(&mut point, &everything, rng),
                }
                raised(&point, rng.usize(..everything.len()), 1)
            });
            let mut flaws = Vec::new();
            for (index, point) in self.counterexamples.iter().cloned().chain(trials).enumerate() {
                budget.spend(12)?;
                flaws.extend(automaton.flaw(&point, oracle));
                if flaws.len() >= ENOUGH_FLAWS && index >= self.counterexamples.len() {
                    break;
                }
            }
            // A cheap test can be added to more points before the oracle's depth runs out.
            flaws.sort_by_cached_key(|flaw| (oracle.cost(&flaw.test), flaw.test.iter().sum::<u64>()));
            let mut mended = HashSet::new();
            for flaw in flaws {
                if !mended.contains(&flaw.replacement) && self.tests.add(flaw.test) {
                    mended.insert(flaw.replacement);
                    self.counterexamples.push(flaw.point);
                }
            }
            if mended.is_empty() {
                return Ok(automaton);
            }
        }
    }
}

/// The count from which a periodic variable must repeat. It leaves a third of the depth for telling counts apart.
fn threshold(variable: usize, oracle: &Oracle) -> usize {
    let affordable = (2 * oracle.depth).checked_div(3 * oracle.costs[variable]).unwrap_or(u64::MAX);
    affordable.saturating_sub(2).clamp(3, 6) as usize
}

/// Whether random points show the label to be periodic in `variable` from its threshold on.
pub fn repeats(variable: usize, oracle: &Oracle, rng: &mut Rng) -> bool {
    let everything = (0..oracle.variables()).collect_vec();
    let start = threshold(variable, oracle) as u64;
    let mut periods = [2, 4, 6].into_iter();
    periods.any(|period| {
        let base = raised(&vec![0; everything.len()], variable, start + period);
        let agrees = |_| {
            let mut point = oracle.sample(&base, &everything, rng);
            let later = oracle.label(&point);
            point[variable] -= period;
            later.is_none() || later == oracle.label(&point)
        };
        (period == 2 || 3 * oracle.cost(&base) <= 2 * oracle.depth) && (0..PERIOD_TRIALS).all(agrees)
    })
}
