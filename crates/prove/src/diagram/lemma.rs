//! Finds a point on a path, or the lemma that says why it has none.

use dashu_int::IBig;
use itertools::Itertools;
use nimstrata_check::axes::{Level, WEIGHT_BITS, small};
use nimstrata_check::obligation::Image;
use nimstrata_check::sets::Set;
use nimstrata_check::{Poller, Range, Tactic};
use nimstrata_core::formula::Linear;

use super::plan::Cells;
use super::space::{Edge, Path, Space};
use crate::arithmetic::integer::{self, Refutation};
use crate::arithmetic::simplex::Simplex;
use crate::query::coupled;
use crate::verdict::Undecided;

pub enum Content {
    Point(Vec<IBig>, Cells),
    Empty(Tactic),
}

/// Looks for a point of `set` on `path`. Of the lemmas that would do, it prefers the most general.
pub fn examine(
    space: &Space,
    set: Set,
    path: &Path,
    tied: &[usize],
    poller: &mut Poller,
) -> Result<Content, Undecided> {
    let levels = space.levels;
    let ranges = path.iter().map(|&Edge { level, span, .. }| {
        let residue = (levels[level].is_variable() && levels[level].modulus > 1).then_some(span.residue as u32);
        Range { axis: level, least: span.least, most: span.most, residue }
    });
    let ranges = ranges.collect_vec();
    let in_set = |point: &[IBig]| -> Result<Option<Content>, Undecided> {
        let cell = |level: &Level| i128::try_from(level.form.value(point)).map(|value| level.cell_of(value));
        let cells: Cells = levels.iter().map(cell).try_collect().map_err(|_| Undecided::TooLarge)?;
        Ok(space.contains(set, |level| cells[level]).then(|| Content::Point(point.to_vec(), cells)))
    };
    poller.tick(8 * levels.len())?;
    if let Some(found) = in_set(&corner(space, &ranges))? {
        return Ok(found);
    }
    if let Some(combination) = balance(space, &ranges, poller)? {
        return Ok(Content::Empty(Tactic::Balance(combination)));
    }
    let untied = |&level: &usize| !levels[level].is_variable() && levels[level].modulus > 1 && !tied.contains(&level);
    let lemma = match solve(space, &ranges, poller)? {
        Ok(point) => {
            if let Some(found) = in_set(&point)? {
                return Ok(found);
            }
            // The point is within the bounds of the path, so the residue of some form must differ.
            let differs = |edge: &&Edge| {
                let level = &levels[edge.level];
                (level.form.value(&point) - edge.span.residue) % level.modulus != 0
            };
            let level = path.iter().filter(differs).map(|edge| edge.level).find(untied);
            Tactic::Residue(level.ok_or(Undecided::TooManyCases)?)
        }
        Err(refutation) => match refutation.core().iter().map(|tag| ranges[tag / 2].axis).find(untied) {
            Some(level) => Tactic::Residue(level),
            None => widest_gap(space, ranges, refutation, poller)?,
        },
    };
    Ok(Content::Empty(lemma))
}

/// The point with each variable as small as its own range allows.
fn corner(space: &Space, ranges: &[Range]) -> Vec<IBig> {
    let mut point = vec![IBig::ZERO; space.variables];
    for range in ranges {
        if let Some(variable) = space.levels[range.axis].form.as_variable() {
            point[variable] = range.least.or(range.residue.map(i128::from)).unwrap_or(0).into();
        }
    }
    point
}

/// Two inequalities for each range, over new variables for those that occur in the forms. Returns their values too.
fn inequalities(levels: &[Level], ranges: &[Range], use_residues: bool) -> (Vec<Linear>, Image) {
    let coupled = coupled(ranges.iter().map(|range| &levels[range.axis].form));
    let mut renamed: Image = coupled.into_iter().zip((0..).map(Linear::variable)).collect();
    for range in ranges.iter().filter(|_| use_residues) {
        let Level { form, modulus, .. } = &levels[range.axis];
        if let Some((new, residue)) = form.as_variable().and_then(|old| renamed.get_mut(&old)).zip(range.residue) {
            *new = new.times(*modulus).plus(residue);
        }
    }
    let sides = ranges.iter().flat_map(|range| {
        let form = &levels[range.axis].form;
        let matters = form.as_variable().is_none_or(|variable| renamed.contains_key(&variable));
        let over = |bound: Option<i128>| bound.filter(|_| matters).map(|bound| form.substitute(&renamed).plus(-bound));
        [over(range.least).unwrap_or_default(), over(range.most).unwrap_or_default().times(-1)]
    });
    (sides.collect(), renamed)
}

/// A combination of forms that shows that the ranges hold no rational point.
fn balance(space: &Space, ranges: &[Range], poller: &mut Poller) -> Result<Option<Linear>, Undecided> {
    let (facts, renamed) = inequalities(space.levels, ranges, false);
    poller.tick(64 * facts.len())?;
    let Err(conflict) = Simplex::new(renamed.len(), renamed.len()).settle_with(&facts, poller)? else {
        return Ok(None);
    };
    let signed = |(tag, factor): (usize, IBig)| (ranges[tag / 2].axis, if tag % 2 == 0 { -factor } else { factor });
    let on_forms = conflict.into_iter().map(signed).filter(|term| !space.levels[term.0].is_variable());
    let combination = Linear::from_terms(on_forms);
    let fits = space.diagram.axes.identity(&combination)?.terms().all(|(_, weight)| small(weight, WEIGHT_BITS).is_ok());
    Ok(fits.then_some(combination))
}

fn solve(space: &Space, ranges: &[Range], poller: &mut Poller) -> Result<Result<Vec<IBig>, Refutation>, Undecided> {
    let (facts, renamed) = inequalities(space.levels, ranges, true);
    let mut point = corner(space, ranges);
    Ok(match integer::solve_facts(renamed.len(), (0..).zip(facts), poller)? {
        Ok(values) => {
            renamed.iter().for_each(|(&variable, new)| point[variable] = new.value(&values));
            Ok(point)
        }
        Err(refutation) => Err(refutation.renamed(&(0..).zip(renamed.into_keys().map(Linear::variable)).collect())),
    })
}

/// Drops every bound and residue that the ranges can do without, and still be empty.
fn widest_gap(
    space: &Space,
    mut ranges: Vec<Range>,
    mut refutation: Refutation,
    poller: &mut Poller,
) -> Result<Tactic, Undecided> {
    let loosenings: [fn(&mut Range); 3] =
        [|range| range.least = None, |range| range.most = None, |range| range.residue = None];
    for (loosen, index) in loosenings.into_iter().cartesian_product(0..ranges.len()) {
        let mut looser = ranges.clone();
        loosen(&mut looser[index]);
        if looser == ranges {
            continue;
        }
        match solve(space, &looser, poller) {
            Ok(Err(still_empty)) => (ranges, refutation) = (looser, still_empty),
            Err(stopped @ Undecided::Stopped(_)) => return Err(stopped),
            _ => {}
        }
    }
    let says_something = |range: &Range| range.least.is_some() || range.most.is_some() || range.residue.is_some();
    let tags = ranges.iter().positions(says_something).flat_map(|index| [2 * index, 2 * index + 1]).collect_vec();
    ranges.retain(says_something);
    Ok(Tactic::Gap { ranges, refutation: refutation.steps(&tags) })
}
