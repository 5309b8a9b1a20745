//! Describes a box of points by the periods with which it repeats, however long they and their preperiods are.
//!
//! The cones that [`cover`] one label say which forms, moduli and thresholds matter. Those reduce the box to its
//! [`classes`], on which the union of the cones is shortened by the same search as any other description.

mod classes;
mod cone;
mod cover;
mod grid;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::{Form, Formula};
use nimstrata_notation::formula::Outlined;

use self::classes::Classes;
use self::cone::Cone;
use self::grid::Grid;
use crate::dnf::Dnf;
use crate::forms::FormList;
use crate::literal::{Term, cost, rows};
use crate::measure::{ATOM_COST, Column, Spacings};
use crate::term::TermSearch;
use crate::{Options, Points, within_work};

/// A box in more unbounded variables than this has sides too short for periods, and too many directions to try.
pub const MOST_UNBOUNDED: usize = 3;
/// Each attempt to shorten a description that is right gets this share of the work.
const SHORTENING_SHARE: u64 = 40;
/// A label that is this many times as common as the other is not covered: cones of any slope would slip past the rest.
const LOPSIDED: usize = 8;

/// A description of `points` that is also right at `held_out`, if the points fill a box whose outer half only repeats
/// what the inner half shows. The held-out points shape no description; they only turn wrong ones down.
///
/// # Errors
/// A limit of `budget` other than work ended the search. Work is limited by `options`.
pub fn fit_periodic(
    points: &Points,
    held_out: &Points,
    options: &Options,
    budget: &Budget,
) -> Result<Option<Formula>, Stop> {
    let Some(grid) = Grid::around(points).filter(|grid| grid.unbounded.len() <= MOST_UNBOUNDED) else {
        return Ok(None);
    };
    let search = PeriodSearch { points, held_out, grid, options, budget: budget.with_work(options.work) };
    let count = |is_p| points.iter().filter(|&(_, label)| label == is_p).count();
    let labels = [true, false].into_iter().sorted_by_key(|&is_p| count(is_p));
    let mut labels = labels.filter(|&is_p| count(is_p) / LOPSIDED <= count(!is_p));
    within_work(labels.find_map(|is_p| search.describe(is_p).transpose()).transpose())
}

struct PeriodSearch<'a> {
    points: &'a Points,
    held_out: &'a Points,
    grid: Grid,
    options: &'a Options,
    budget: Budget,
}

impl PeriodSearch<'_> {
    /// The best description that comes of covering the points labelled `is_p`.
    fn describe(&self, is_p: bool) -> Result<Option<Formula>, Stop> {
        let Some(cones) = cover::cover(self.points, is_p, &self.grid, self.options.max_atoms, &self.budget)? else {
            return Ok(None);
        };
        let spacings = Spacings::of(self.points);
        let own = (0..self.points.variables()).map(Form::variable).chain(cones.iter().flat_map(Cone::forms));
        let others = FormList::new(&spacings).wide(&[]).into_iter().map(|measure| measure.form);
        let forms = own.chain(others).unique().filter(|form| self.points.can_evaluate(form));
        let classes = Classes::new(self.points, &self.grid, &cones, &forms.collect_vec(), &self.budget)?;

        let formula = |dnf: &Dnf| dnf.formula(&classes.columns, self.options.natural);
        let is_right = |dnf: &Dnf| -> Result<bool, Stop> {
            let misses = |points: &Points| points.misses_within(&formula(dnf), &self.budget);
            Ok(misses(&classes.points)?.is_empty() && misses(self.held_out)?.is_empty())
        };
        let mut best = Dnf { is_p, terms: cones.iter().map(|cone| cone.term(&classes.columns)).collect() };
        if !is_right(&best)? {
            return Ok(None);
        }
        // The measures that the cones call for are tried alone first, since a reader follows those most easily.
        let plain = best.literals().map(|literal| literal.column + 1).max().unwrap_or(0);
        for pool in [plain, classes.columns.len()].into_iter().dedup() {
            let found = self.shortened(best.clone(), &classes.points, &classes.columns[..pool])?;
            for dnf in found.into_iter().sorted_by_cached_key(reading_cost) {
                if reading_cost(&dnf) < reading_cost(&best) && is_right(&dnf)? {
                    best = dnf;
                }
            }
        }
        Ok(Some(formula(&best)).filter(|formula| formula.atom_count() <= self.options.max_atoms as u64))
    }

    /// `dnf` once it is polished, and new covers of either label that are about as cheap, as far as the work goes.
    fn shortened(&self, dnf: Dnf, points: &Points, columns: &[Column]) -> Result<Vec<Dnf>, Stop> {
        let shares = [(); 2].map(|()| self.budget.with_work(self.options.work / SHORTENING_SHARE));
        let sides = [false, true].map(|is_p| rows(points, is_p));
        let side = |is_p: bool| &sides[usize::from(is_p)][..];
        let search =
            |is_p: bool, budget| TermSearch { columns, unwanted: side(!is_p), breadth: self.options.breadth, budget };
        let (Dnf { is_p, terms }, [polishing, covering]) = (dnf, &shares);
        let pruned = |term| polishing.check().map(|()| search(is_p, polishing).pruned(term));
        let mut terms: Vec<Term> = terms.into_iter().map(pruned).try_collect()?;
        within_work(search(is_p, polishing).polish(&mut terms, side(is_p)))?;
        let (limit, mut found) = (cost(&terms.concat()), vec![Dnf { is_p, terms }]);
        for is_p in [is_p, !is_p] {
            let terms = within_work(search(is_p, covering).minimised(Vec::new(), side(is_p), limit))?;
            found.extend(terms.map(|terms| Dnf { is_p, terms }));
        }
        found.iter_mut().for_each(|dnf| search(dnf.is_p, covering).share_thresholds(&mut dnf.terms, side(dnf.is_p)));
        Ok(found)
    }
}

/// The cost of a description, where each measure that the reader must work out counts as much as two more atoms.
fn reading_cost(dnf: &Dnf) -> u32 {
    dnf.cost() + 2 * ATOM_COST * dnf.literals().map(|literal| literal.column).unique().count() as u32
}
