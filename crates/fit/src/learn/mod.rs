//! Learns one region in many variables by asking for the labels of points of its own choice.
//!
//! Most variables are periodic: past a threshold only their residue matters. They drive a finite [`automaton`], whose
//! states each leave a [`slice`] in the remaining, open variables. A slice is a decision list over the forms that
//! [`facets`] finds. The result is a guess; the caller sends back the points at which it is wrong.

mod automaton;
mod cover;
mod express;
mod facets;
mod features;
mod oracle;
mod probe;
mod refine;
mod rules;
mod slice;
#[cfg(test)]
mod tests;
mod walk;

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use hashbrown::{HashMap, HashSet};
use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::{Form, Formula, NodeId};
use rayon::prelude::*;

use self::automaton::{Automaton, Experiments};
pub use self::express::Writer;
use self::facets::{Coefficients, Facets};
pub use self::oracle::{Oracle, Point};
use self::probe::probe;
use self::refine::repeats;
use self::rules::Feature;
use self::slice::{Slice, menus};

/// A list is refitted at most this often before it is handed over, settled or not.
const MAX_PASSES: usize = 200;
/// Among so few forms, none is there by accident.
const FEW_FORMS: usize = 10;
/// The price of a form that no list uses. It falls with the square of the number of uses.
const RARITY_PRICE: f64 = 60.0;

/// Why no region was learned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LearnError {
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error("the periodic variables fall into too many classes")]
    TooManyStates,
    #[error("the linear forms that were found do not separate the P-positions from the N-positions")]
    Inseparable,
}

/// Everything that has been learned about one region.
#[derive(Default)]
pub struct Learner {
    open: Vec<bool>,
    tests: Experiments,
    facets: Facets,
    /// By base point. They hold only while the automaton's open variables are `sliced_by`.
    slices: BTreeMap<Point, Slice>,
    sliced_by: Vec<usize>,
    /// The points that earlier guesses got wrong.
    counterexamples: Vec<Point>,
    /// Labels that the oracle cannot give, and that may be wrong.
    supposed: BTreeMap<Point, bool>,
    /// How often the lists used each form when they were last settled.
    uses: Option<HashMap<Feature, usize>>,
    rng: Rng,
}

impl Learner {
    /// A learner that finds out which variables are periodic. `forms` are those of the same region in the first
    /// `known` variables.
    pub fn new(forms: &[Form], known: usize, oracle: &Oracle) -> Self {
        let variables = 0..oracle.variables();
        let partial = |form: &Form| variables.clone().map(|at| (at < known).then(|| form.coefficient(at))).collect();
        let mut rng = Rng::with_seed(0);
        let is_open = |at| forms.iter().any(|form| form.coefficient(at) != 0) || !repeats(at, oracle, &mut rng);
        let open = variables.clone().map(is_open).collect();
        Self::with(open, Facets::inheriting(forms.iter().map(partial).collect()))
    }

    /// A learner that uses decision lists alone. When those are short, they read better than an automaton.
    pub fn of_lists(variables: usize) -> Self {
        Self::with(vec![true; variables], Facets::default())
    }

    fn with(open: Vec<bool>, facets: Facets) -> Self {
        Self { open, facets, rng: Rng::with_seed(1), ..Self::default() }
    }

    /// Takes in points that the last guess got wrong.
    pub fn correct(&mut self, points: impl IntoIterator<Item = Point>) {
        self.counterexamples.extend(points);
    }

    /// Takes in likely labels of points beyond the oracle, in the place of earlier ones. Says whether any is news.
    pub fn suppose(&mut self, labels: Vec<(Point, bool)>) -> bool {
        let is_news = |(point, label): &(Point, bool)| self.supposed.insert(point.clone(), *label) != Some(*label);
        labels.into_iter().filter(is_news).count() > 0
    }

    /// Prepares for an oracle that knows more. It is asked about what was only supposed.
    pub fn deepen(&mut self) {
        self.tests.forget_labels();
        self.counterexamples.extend(std::mem::take(&mut self.supposed).into_keys());
        self.slices.values_mut().for_each(Slice::deepen);
    }

    /// The points that shaped the guesses so far, among them every miss.
    pub fn points(&self) -> impl Iterator<Item = &Point> {
        self.slices.values().flat_map(Slice::points).chain(&self.counterexamples)
    }

    /// A region that is right at every corrected point, and in which random tests find no fault.
    pub fn guess(&mut self, oracle: &Oracle, budget: &Budget) -> Result<Formula, LearnError> {
        let mut passes = 0;
        loop {
            // The slices know points near every boundary, which are the best tests of the automaton.
            let automaton = self.automaton(oracle, budget)?;
            self.place_slices(&automaton, oracle);
            if self.probe_new_points(&automaton, oracle, budget)? {
                continue;
            }
            if self.slices.values().all(|slice| slice.settled) && !self.reprice_rare_forms() {
                return Ok(self.formula(&automaton, oracle));
            }
            let menus = menus(&self.priced_forms(), &automaton.open, oracle);
            let unsettled = self.slices.values_mut().filter(|slice| !slice.settled).collect_vec();
            passes += 1;
            let improve =
                |slice: &mut Slice| slice.improve(&menus, &automaton.open, passes < MAX_PASSES, oracle, budget);
            if unsettled.into_par_iter().map(improve).collect::<Result<Vec<_>, _>>()?.contains(&false) {
                return Err(LearnError::Inseparable);
            }
        }
    }

    /// Has the lists made anew, with the forms that they rarely use made dear. Says whether that is still worth a try.
    ///
    /// A rare form is often used by accident, and is then wrong far beyond the table.
    fn reprice_rare_forms(&mut self) -> bool {
        let lists = self.slices.values().flat_map(Slice::lists);
        let features = lists.flat_map(|(_, list)| list.literals()).map(|literal| literal.feature.clone());
        let uses = features.filter(|feature| matches!(feature, Feature::Form(_))).counts();
        let fewer = self.uses.as_ref().is_none_or(|before| uses.len() < before.len());
        let worth_it = fewer && uses.len() > FEW_FORMS;
        if worth_it {
            self.uses = Some(uses.into_iter().collect());
            self.slices.values_mut().for_each(Slice::reconsider);
        }
        worth_it
    }

    /// The forms, each with the price of a literal on it. Those with more evidence are a little cheaper.
    fn priced_forms(&self) -> Vec<(Feature, f64)> {
        let priced = |(form, rank): (&Coefficients, u32)| {
            let feature = Feature::Form(Arc::new(form.clone()));
            let uses = self.uses.as_ref().map(|uses| uses.get(&feature).copied().unwrap_or(0) as f64);
            (feature, 1.0 + 0.01 * f64::from(rank) + uses.map_or(0.0, |uses| RARITY_PRICE / (1.0 + uses * uses)))
        };
        self.facets.forms().iter().zip(0..).map(priced).collect()
    }

    /// Keeps a slice for each base of `automaton`, and gives each the counterexamples that fall to it.
    fn place_slices(&mut self, automaton: &Automaton, oracle: &Oracle) {
        let open = &automaton.open;
        if self.sliced_by != *open {
            self.slices.clear();
            self.sliced_by.clone_from(open);
        }
        let bases: HashSet<&Point> = automaton.states.iter().map(|state| &automaton.states[state.base].point).collect();
        self.slices.retain(|base, _| bases.contains(base));
        for base in bases {
            self.slices.entry(base.clone()).or_insert_with(|| Slice::new(base.clone(), open, oracle));
        }
        for counterexample in &self.counterexamples {
            let (base, point) = automaton.reduce(counterexample);
            self.slices.entry(automaton.states[base].point.clone()).and_modify(|slice| slice.add(point, oracle));
        }
        for (point, &label) in &self.supposed {
            let (base, point) = automaton.reduce(point);
            let slice = self.slices.entry(automaton.states[base].point.clone());
            slice.and_modify(|slice| slice.suppose(point, label, oracle));
        }
    }

    /// Looks for forms near the points that are new. Says whether one of them opened a variable.
    fn probe_new_points(&mut self, automaton: &Automaton, oracle: &Oracle, budget: &Budget) -> Result<bool, Stop> {
        let leaders = automaton.leaders.iter().copied().unique().collect_vec();
        let fresh = self.slices.values_mut().flat_map(|slice| std::mem::take(&mut slice.fresh)).collect_vec();
        let probes = fresh.par_iter().map(|point| {
            budget.spend(30 * leaders.len() as u64)?;
            Ok(probe(point, &automaton.open, &leaders, oracle))
        });
        self.facets.record(probes.collect::<Result<Vec<_>, Stop>>()?.into_iter().flatten());
        let opened = automaton.periodic.iter().copied().filter(|&variable| self.facets.involve(variable)).collect_vec();
        for &variable in &opened {
            self.open[variable] = true;
        }
        if opened.is_empty() && self.facets.piece_together(&automaton.open) {
            self.slices.values_mut().for_each(|slice| slice.keep_to(self.facets.forms()));
        }
        Ok(!opened.is_empty())
    }

    fn formula(&self, automaton: &Automaton, oracle: &Oracle) -> Formula {
        let mut writer = Writer::new(&automaton.leaders);
        let colours: HashMap<usize, u32> = automaton.open.iter().map(|&at| (at, oracle.colours[at])).collect();
        let mut slices: HashMap<&Point, NodeId> = HashMap::new();
        for (base, slice) in &self.slices {
            let cases = slice.lists().map(|(colour, list)| (colour, writer.list(list))).collect_vec();
            slices.insert(base, writer.colour_cases(&colours, &cases));
        }
        let mut below = automaton.states.iter().map(|state| slices[&automaton.states[state.base].point]).collect_vec();
        for (step, &variable) in automaton.periodic.iter().enumerate().rev() {
            let cases = |state| {
                let (orbit, start) = automaton.orbit(state, step);
                writer.periodic_cases(variable, &orbit.iter().map(|&state| below[state]).collect_vec(), start)
            };
            below = (0..automaton.states.len()).map(cases).collect();
        }
        writer.finish(below[0])
    }
}
