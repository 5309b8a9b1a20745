//! The fitter's loop: describe the working set, try the description on all points, and learn from its misses.

use hashbrown::HashSet;
use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::Formula;

use super::dnf::Dnf;
use super::forms::FormList;
use super::literal::{Literal, Term, rows};
use super::measure::{ATOM_COST, Column, Measure, Spacings};
use super::propose::Proposer;
use super::term::TermSearch;
use super::working::WorkingSet;
use super::{Fit, Options, Points};

/// A description with more atoms than this is mostly repaired, and only now and then found afresh.
const LONG: usize = 12;
/// Only the latest proposals stay in the pool, beside those that are in use.
const MAX_PROPOSED: usize = 150;
const MAX_NEIGHBOURS: usize = 200;
const MAX_SKETCHES: u64 = 4;

/// As [`crate::fit`], with the forms and moduli that `options` lead to.
pub fn search(points: &Points, options: &Options, budget: &Budget) -> Result<Fit, Stop> {
    let p_count = points.iter().filter(|&(_, is_p)| is_p).count();
    let majority = Formula::constant(2 * p_count > points.len());
    if p_count == 0 || p_count == points.len() {
        return Ok(Fit { formula: majority, misses: Vec::new() });
    }
    let spacings = Spacings::of(points);
    let mut search = CoverSearch::new(points, &spacings, options, budget.with_work(options.work), majority);
    super::within_work(search.run())?;
    let BestFit { formula, misses, .. } = search.best;
    Ok(Fit { misses: if misses == 0 { Vec::new() } else { points.misses_within(&formula, budget)? }, formula })
}

struct BestFit {
    formula: Formula,
    /// How many points of the probe it misses.
    misses: usize,
    cost: u32,
}

struct CoverSearch<'a> {
    options: &'a Options,
    budget: Budget,
    spacings: &'a Spacings,
    forms: FormList<'a>,
    working: WorkingSet<'a>,
    /// Hints and shared measures, with the favour that each has.
    familiar: Vec<(Measure, u32)>,
    proposed: Vec<Measure>,
    /// The measures on the working set, in three pools: simple or familiar, in use or proposed, and all others.
    columns: Vec<Column>,
    pool_ends: [usize; 3],
    dnf: Dnf,
    best: BestFit,
}

impl<'a> CoverSearch<'a> {
    fn new(points: &'a Points, spacings: &'a Spacings, options: &'a Options, budget: Budget, guess: Formula) -> Self {
        let forms = FormList::new(spacings);
        let most_uses = options.shared.iter().map(|&(_, uses)| uses).max().unwrap_or(1);
        let shared = options.shared.iter().map(|(measure, uses)| (measure.clone(), 100 * uses / most_uses));
        let favoured = options.hints.iter().map(|hint| (Measure::from(hint.clone()), 100)).chain(shared);
        let familiar = favoured.filter_map(|(measure, favour)| match measure.modulus {
            None => Some((forms.primitive(&measure.form)?, favour)),
            Some(_) => Some((measure, favour)),
        });
        Self {
            options,
            budget,
            spacings,
            familiar: familiar.collect(),
            forms,
            working: WorkingSet::new(points),
            proposed: Vec::new(),
            columns: Vec::new(),
            pool_ends: [0; 3],
            dnf: Dnf { is_p: true, terms: Vec::new() },
            best: BestFit { formula: guess, misses: usize::MAX, cost: 0 },
        }
    }

    fn run(&mut self) -> Result<(), Stop> {
        let (mut afresh_at, mut widely_at, mut sketch_at, mut sketches) = (0, 0, 0, 0);
        let mut is_exact = false;
        loop {
            // The dearer searches wait until the working set has grown, or the description seems to be final.
            let size = self.working.points.len();
            let afresh = is_exact || self.dnf.literals().count() <= LONG || size >= afresh_at;
            let widely = self.options.slopes && (is_exact || size >= widely_at) && !self.is_familiar();
            afresh_at = if afresh { size + size / 2 } else { afresh_at };
            widely_at = if widely { size + size / 2 } else { widely_at };
            self.refresh_columns(widely)?;
            let Some(dnf) = self.cheapest_dnf(afresh, widely)? else { return Ok(()) };
            self.dnf = dnf;
            let (formula, cost) = (self.dnf.formula(&self.columns, self.options.natural), self.dnf.cost());
            let atoms = self.dnf.literals().count();
            self.budget.spend((atoms * self.working.probe.len() / 20) as u64)?;
            let misses = self.working.misses(&formula, &self.budget)?;
            let is_better = (misses.len(), cost) < (self.best.misses, self.best.cost);
            if is_better {
                self.best = BestFit { formula, misses: misses.len(), cost };
            }
            let was_thorough = afresh && !self.options.slopes || self.is_familiar() || cost < 3 * ATOM_COST / 2;
            is_exact = misses.is_empty();
            if is_exact && (!is_better || was_thorough) || !is_exact && !self.working.learn(misses) {
                return Ok(());
            }
            let is_suspect = atoms >= self.options.sketch_from && sketches < MAX_SKETCHES;
            let sketch = is_suspect && (is_exact || size >= sketch_at);
            if self.options.slopes && (widely || is_exact || sketch) {
                self.propose(size, sketch.then_some(sketches))?;
                if sketch {
                    (sketches, sketch_at, afresh_at) = (sketches + 1, 2 * size, 0);
                }
            }
        }
    }

    /// Whether the description is short and made of shared measures, so that new forms are unlikely to help.
    fn is_familiar(&self) -> bool {
        let shares =
            |literal: Literal| self.familiar.iter().any(|(known, _)| *known == self.columns[literal.column].measure);
        let is_short = self.dnf.literals().count() <= LONG * 2 / 3;
        !self.options.shared.is_empty() && is_short && self.dnf.literals().all(shares)
    }

    /// Asks for measures that would shorten the description of the first `size` points of the working set.
    fn propose(&mut self, size: usize, sketch: Option<u64>) -> Result<(), Stop> {
        let working = &self.working.points.select(0..size);
        let proposer =
            Proposer { working, columns: &self.columns, dnf: &self.dnf, forms: &self.forms, budget: &self.budget };
        let mut measures = Vec::new();
        if self.dnf.literals().count() > 1 {
            measures.extend(proposer.invariants(&self.options.moduli));
            measures.extend(proposer.fusions()?);
        }
        if let Some(attempt) = sketch {
            measures.extend(proposer.facets(&self.working.probe, attempt)?);
        }
        self.proposed = measures.into_iter().chain(self.proposed.drain(..)).unique().take(MAX_PROPOSED).collect();
        Ok(())
    }

    /// Evaluates the pool of measures on the working set, and moves the description onto the new columns.
    fn refresh_columns(&mut self, widely: bool) -> Result<(), Stop> {
        let used =
            self.dnf.literals().map(|literal| self.columns[literal.column].measure.clone()).unique().collect_vec();
        let moduli = &self.options.moduli;
        let familiar = self.familiar.iter().map(|(measure, _)| measure.clone()).collect();
        let mut wide = Vec::new();
        if widely {
            wide.extend(used.iter().flat_map(|measure| self.forms.neighbours(measure)).take(MAX_NEIGHBOURS));
            wide.extend(self.forms.wide(moduli));
        }
        let pools = [[familiar, self.forms.simple(moduli)].concat(), [used, self.proposed.clone()].concat(), wide];
        let mut seen = HashSet::new();
        let mut columns = Vec::new();
        for (pool, end) in pools.iter().zip(&mut self.pool_ends) {
            for measure in pool.iter().filter(|&measure| seen.insert(measure)) {
                self.budget.spend(self.working.points.len() as u64 / 10)?;
                let favour = self.familiar.iter().find(|(known, _)| known == measure).map_or(0, |&(_, favour)| favour);
                let values = measure.values(&self.working.points);
                columns.extend(Column::new(measure, &values, favour, self.spacings.step(&measure.form)));
            }
            *end = columns.len();
        }
        for term in &mut self.dnf.terms {
            *term = term.iter().filter_map(|literal| literal.moved(&self.columns, &columns)).collect();
        }
        self.columns = columns;
        Ok(())
    }

    /// The cheapest of the repaired description and of new ones, for either label and from the pools that are due.
    fn cheapest_dnf(&self, afresh: bool, widely: bool) -> Result<Option<Dnf>, Stop> {
        let is_p = self.dnf.is_p;
        let [simple, known, all] = self.pool_ends;
        let mut starts: Vec<(bool, usize, Vec<Term>)> = vec![(is_p, all, self.dnf.terms.clone())];
        let pools = [(simple, afresh), (known, afresh), (all, widely)].into_iter().filter(|&(_, is_due)| is_due);
        starts.extend(pools.cartesian_product([is_p, !is_p]).map(|((pool, _), is_p)| (is_p, pool, Vec::new())));
        let mut best: Option<Dnf> = None;
        for (is_p, pool, start) in starts.into_iter().unique() {
            let [wanted, unwanted] = [is_p, !is_p].map(|label| rows(&self.working.points, label));
            let breadth = self.options.breadth;
            let terms =
                TermSearch { columns: &self.columns[..pool], unwanted: &unwanted, breadth, budget: &self.budget };
            // A greedy cover usually shrinks when it is polished, so it may overshoot.
            let to_beat = best.as_ref().map(|best| best.literals().map(|literal| literal.cost).sum());
            let limit = to_beat.unwrap_or(self.options.max_atoms as u32 * ATOM_COST) * 5 / 4 + ATOM_COST;
            let dnf = terms.minimised(start, &wanted, limit)?.map(|terms| Dnf { is_p, terms });
            best = best.into_iter().chain(dnf).min_by_key(Dnf::cost);
        }
        Ok(best)
    }
}
