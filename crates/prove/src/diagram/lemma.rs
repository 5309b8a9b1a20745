//! Finds a point on a path or the lemma that says why it has none, and applies lemmas to diagrams.

use dashu_int::IBig;
use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_check::{Range, Tactic};
use nimstrata_core::formula::Linear;

use super::build::Space;
use super::grid::{ENDLESS, Grid, Line, value};
use super::paths::{Edge, Path};
use super::plan::Cells;
use super::store::{ALL, Id, NONE, Shift};
use crate::Undecided;
use crate::integer::{self, Refutation};
use crate::query::Image;
use crate::simplex::Simplex;
use crate::verdict::Meter;

pub enum Content {
    Point(Vec<IBig>, Cells),
    Empty(Tactic),
}

/// Looks for a point of `diagram` on `path`. Of the lemmas that would do, it prefers the most general.
pub fn examine(
    space: &Space,
    diagram: Id,
    path: &Path,
    tied: &[usize],
    meter: &mut Meter,
) -> Result<Content, Undecided> {
    let grid = &space.grid;
    let bound = |end: i128| (end.abs() != ENDLESS).then_some(end);
    let ranges = path.iter().map(|edge| {
        let line = &grid.lines[edge.level];
        let residue = (line.variable.is_some() && line.modulus > 1).then_some(edge.span.residue as u32);
        Range { axis: edge.level, least: bound(edge.span.low), most: bound(edge.span.high), residue }
    });
    let ranges = ranges.collect_vec();
    let in_diagram = |point: &[IBig]| -> Result<Option<Content>, Undecided> {
        let cell = |line: &Line| value(&line.form.value(point)).map(|value| line.locate(value) as u16);
        let cells = grid.lines.iter().map(cell).try_collect()?;
        Ok(space.has_cells(diagram, &Shift::default(), &cells).then(|| Content::Point(point.to_vec(), cells)))
    };
    meter.spend(grid.lines.len())?;
    if let Some(found) = in_diagram(&corner(grid, &ranges))? {
        return Ok(found);
    }
    if let Some(combination) = balance(grid, &ranges, meter)? {
        return Ok(Content::Empty(Tactic::Balance(combination)));
    }
    let untied = |&level: &usize| {
        let line = &grid.lines[level];
        line.variable.is_none() && line.modulus > 1 && !tied.contains(&level)
    };
    let lemma = match solve(grid, &ranges, meter)? {
        Ok(point) => {
            if let Some(found) = in_diagram(&point)? {
                return Ok(found);
            }
            // The point is within the bounds of the path, so the residue of some form must differ.
            let differs = |edge: &&Edge| {
                let line = &grid.lines[edge.level];
                (line.form.value(&point) - edge.span.residue) % line.modulus != 0
            };
            Tactic::Residue(
                path.iter().filter(differs).map(|edge| edge.level).find(untied).ok_or(Undecided::TooManyCases)?,
            )
        }
        Err(refutation) => match refutation.core().iter().map(|tag| ranges[tag / 2].axis).find(untied) {
            Some(level) => Tactic::Residue(level),
            None => widest_gap(grid, ranges, refutation, meter)?,
        },
    };
    Ok(Content::Empty(lemma))
}

/// The point with each variable as small as its own range allows.
fn corner(grid: &Grid, ranges: &[Range]) -> Vec<IBig> {
    let mut point = vec![IBig::ZERO; grid.level_of_variable.len()];
    for range in ranges {
        if let Some(variable) = grid.lines[range.axis].variable {
            point[variable] = range.least.or(range.residue.map(i128::from)).unwrap_or(0).into();
        }
    }
    point
}

/// Two inequalities for each range, over the variables that occur in the forms among them. Returns those variables too.
fn inequalities(grid: &Grid, ranges: &[Range], use_residues: bool) -> (Vec<Linear>, Vec<usize>, Image) {
    let forms = ranges.iter().map(|range| &grid.lines[range.axis]).filter(|line| line.variable.is_none());
    let coupled = forms.flat_map(|line| line.form.terms().map(|(variable, _)| variable)).sorted().dedup().collect_vec();
    let mut renamed: Image = coupled.iter().copied().zip((0..).map(Linear::variable)).collect();
    for range in ranges.iter().filter(|_| use_residues) {
        let line = &grid.lines[range.axis];
        if let Some((new, residue)) = line.variable.and_then(|variable| renamed.get_mut(&variable)).zip(range.residue) {
            *new = new.times(line.modulus).plus(residue);
        }
    }
    let sides = ranges.iter().flat_map(|range| {
        let line = &grid.lines[range.axis];
        let matters = line.variable.is_none_or(|variable| renamed.contains_key(&variable));
        let over =
            |bound: Option<i128>| bound.filter(|_| matters).map(|bound| line.form.substitute(&renamed).plus(-bound));
        [over(range.least).unwrap_or_default(), over(range.most).unwrap_or_default().times(-1)]
    });
    (sides.collect(), coupled, renamed)
}

/// A combination of forms that shows that the ranges hold no rational point.
fn balance(grid: &Grid, ranges: &[Range], meter: &mut Meter) -> Result<Option<Linear>, Undecided> {
    let (facts, coupled, _) = inequalities(grid, ranges, false);
    meter.spend(8 * facts.len())?;
    let mut simplex = Simplex::new(coupled.len(), coupled.len());
    let conflict = match simplex.assume_all(&facts) {
        Ok(()) => simplex.settle(meter)?.err(),
        Err(conflict) => Some(conflict),
    };
    let signed = |(tag, factor): (usize, IBig)| (ranges[tag / 2].axis, if tag % 2 == 0 { -factor } else { factor });
    let on_forms =
        |conflict: Vec<_>| conflict.into_iter().map(signed).filter(|term| grid.lines[term.0].variable.is_none());
    Ok(conflict.map(on_forms).map(Linear::from_terms).filter(|combination| grid.identity(combination).is_ok()))
}

fn solve(grid: &Grid, ranges: &[Range], meter: &mut Meter) -> Result<Result<Vec<IBig>, Refutation>, Undecided> {
    let (facts, coupled, renamed) = inequalities(grid, ranges, true);
    meter.spend(8 * facts.len())?;
    let mut simplex = Simplex::new(coupled.len(), coupled.len());
    if let Err(conflict) = simplex.assume_all(&facts) {
        return Ok(Err(Refutation::Sum(conflict)));
    }
    let mut point = corner(grid, ranges);
    Ok(match integer::solve(&mut simplex, meter)? {
        Ok(values) => {
            renamed.iter().for_each(|(&variable, new)| point[variable] = new.value(&values));
            Ok(point)
        }
        Err(refutation) => Err(refutation.renamed(&(0..).zip(coupled.into_iter().map(Linear::variable)).collect())),
    })
}

/// Drops every bound and residue that the ranges can do without, and still be empty.
fn widest_gap(
    grid: &Grid,
    mut ranges: Vec<Range>,
    mut refutation: Refutation,
    meter: &mut Meter,
) -> Result<Tactic, Undecided> {
    let loosenings: [fn(&mut Range); 3] =
        [|range| range.least = None, |range| range.most = None, |range| range.residue = None];
    for (loosen, index) in loosenings.into_iter().cartesian_product(0..ranges.len()) {
        let mut looser = ranges.clone();
        loosen(&mut looser[index]);
        if looser == ranges {
            continue;
        }
        match solve(grid, &looser, meter) {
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

impl Space {
    /// What is left of `diagram` after `lemma`.
    pub fn apply(&mut self, diagram: Id, lemma: &Tactic, meter: &mut Meter) -> Result<Id, Undecided> {
        match lemma {
            Tactic::Balance(combination) => {
                let weights = self.grid.identity(combination)?;
                let can_grow = |level: &usize| {
                    weights[*level] > 0 || weights[*level] < 0 && self.grid.lines[*level].variable.is_none()
                };
                let next_growing = (0..=weights.len()).map(|from| (from..weights.len()).find(can_grow)).collect();
                let end = weights.iter().rposition(|&weight| weight != 0).map_or(0, |last| last + 1);
                Pruning { space: self, weights, next_growing, end, done: HashMap::new(), children: Vec::new() }
                    .prune(diagram, 0, 0, meter)
            }
            Tactic::Residue(level) => {
                let weights = self.grid.identity(&Linear::variable(*level))?;
                let terms = weights.into_iter().enumerate().rev().filter(|&(_, weight)| weight != 0).collect_vec();
                let tied = self.congruence(&terms, 0, self.grid.lines[*level].modulus);
                self.store.and(tied, diagram, meter)
            }
            Tactic::Gap { ranges, .. } => {
                let mut gap = ALL;
                for range in ranges.iter().rev() {
                    let within = self.cells(range.axis, |cell| {
                        range.least.unwrap_or(-ENDLESS) <= cell.low
                            && cell.high <= range.most.unwrap_or(ENDLESS)
                            && range.residue.is_none_or(|residue| i128::from(residue) == cell.residue)
                    });
                    gap = self.store.and(within, gap, meter)?;
                }
                self.store.select(&Shift::default(), [gap, NONE, diagram], meter)
            }
            Tactic::Whole | Tactic::Use(_) | Tactic::Each | Tactic::Cases(_) => Ok(diagram),
        }
    }
}

/// Removes the paths on which a weighted sum of lines, which is 0 at every point, cannot reach 0.
struct Pruning<'a> {
    space: &'a mut Space,
    weights: Vec<i128>,
    /// From each level on, the first at which the sum can grow without end.
    next_growing: Vec<Option<usize>>,
    /// No line from here on has a weight.
    end: usize,
    done: HashMap<(Id, i128), Id>,
    /// The children of the nodes that are being pruned.
    children: Vec<Id>,
}

impl Pruning<'_> {
    fn prune(&mut self, node: Id, from: usize, most: i128, meter: &mut Meter) -> Result<Id, Undecided> {
        let level = self.space.store.level(node);
        if node == NONE || self.next_growing[from].is_some_and(|skipped| skipped < level) {
            return Ok(node);
        }
        if level >= self.end {
            return Ok(if most < 0 { NONE } else { node });
        }
        if let Some(&pruned) = self.done.get(&(node, most)) {
            return Ok(pruned);
        }
        meter.spend(1)?;
        let (weight, base) = (self.weights[level], self.children.len());
        self.children.extend_from_slice(self.space.store.children(node));
        let (width, mut start, mut changed) = (self.children.len() - base, 0, false);
        while start < width {
            let (cells, child) = (&self.space.grid.lines[level].cells, self.children[base + start]);
            let same_edge = |&cell: &usize| {
                self.children[base + cell] == child && (weight == 0 || cells[cell].residue == cells[start].residue)
            };
            let end = (start + 1..width).find(|cell| !same_edge(cell)).unwrap_or(width);
            let best = weight.signum() * if weight > 0 { cells[end - 1].high } else { cells[start].low };
            if best != ENDLESS && child != NONE {
                let pruned = self.prune(child, level + 1, most + weight.abs() * best, meter)?;
                self.children[base + start..base + end].fill(pruned);
                changed |= pruned != child;
            }
            start = end;
        }
        let children = self.children.drain(base..);
        let pruned = if changed { self.space.store.make(level, children) } else { node };
        self.done.insert((node, most), pruned);
        Ok(pruned)
    }
}
