//! The sets of cells that formulas and conditions describe, and the lemmas that remove cells with no point in them.

use dashu_int::IBig;
use dashu_int::ops::RemEuclid;
use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_core::formula::{Formula, Linear, Node};

use super::axes::{Axes, Cell, MOST_CELLS, Moved, Threshold, WEIGHT_BITS, small};
use super::obligation::{Condition, Image, Meaning, meaning};
use super::rejection::Poller;
use super::sets::{EMPTY, FULL, MOST_RESULTS, Results, Set, Sets};
use super::{Inference, Range, Rejection, arithmetic};

pub struct Diagram<'a> {
    pub axes: &'a Axes,
    pub sets: Sets<'a>,
    pub region: Set,
}

/// What is known of the region's images. It lasts for one condition, during which no set is forgotten.
#[derive(Default)]
struct Images<'c> {
    sets: HashMap<(&'c Image, bool), Set>,
    /// For a level and its shift: where that takes the cells, and what it has made of sets so far.
    steps: HashMap<(usize, i128), (Moved, Results)>,
}

impl<'a> Diagram<'a> {
    pub fn new(axes: &'a Axes, region: &Formula, poller: Poller<'a>) -> Result<Self, Rejection> {
        let sets = Sets::new(axes.levels.iter().map(|level| level.cells.len()).collect(), poller);
        let mut this = Self { axes, sets, region: EMPTY };
        this.region = this.formula(region)?;
        Ok(this)
    }

    fn formula(&mut self, formula: &Formula) -> Result<Set, Rejection> {
        let mut built: Vec<Set> = Vec::new();
        for node in formula.nodes() {
            built.push(match node {
                Node::Constant(value) => Set::from(*value),
                Node::Atom(atom) => match meaning((&atom.form).into(), atom.test) {
                    Meaning::Bounds(all) => all.into_iter().try_fold(FULL, |set, each| self.non_negative(set, each))?,
                    Meaning::Multiple(value, modulus) => {
                        self.multiples(&self.axes.in_levels(&value)?, modulus.into())?
                    }
                },
                Node::Not(operand) => self.sets.choose(built[*operand], EMPTY, FULL)?,
                Node::And(all) => all.iter().try_fold(FULL, |set, &each| self.sets.choose(set, built[each], EMPTY))?,
                Node::Or(any) => any.iter().try_fold(EMPTY, |set, &each| self.sets.choose(set, FULL, built[each]))?,
                Node::If([test, then, otherwise]) => self.sets.choose(built[*test], built[*then], built[*otherwise])?,
            });
        }
        Ok(built[formula.root()])
    }

    /// The part of `within` that satisfies `condition`.
    pub fn satisfying(&mut self, within: Set, condition: &Condition) -> Result<Set, Rejection> {
        self.satisfying_with(within, condition, &mut Images::default())
    }

    fn satisfying_with<'c>(
        &mut self,
        within: Set,
        condition: &'c Condition,
        images: &mut Images<'c>,
    ) -> Result<Set, Rejection> {
        match condition {
            _ if within == EMPTY => Ok(EMPTY),
            // With no forms, the images of the region are no larger than itself, and many of them are one set.
            Condition::All(_) | Condition::Any(_) if !self.axes.has_forms() && is_about_images(condition) => {
                let everywhere = self.everywhere(condition, images)?;
                self.sets.choose(everywhere, within, EMPTY)
            }
            Condition::NonNegative(inequality) => self.non_negative(within, inequality.clone()),
            Condition::All(parts) => parts.iter().try_fold(within, |set, part| self.satisfying_with(set, part, images)),
            Condition::Any(parts) => parts.iter().try_fold(EMPTY, |set, part| {
                let more = self.satisfying_with(within, part, images)?;
                self.sets.choose(more, FULL, set)
            }),
            Condition::Holds(..) => Err(Rejection::BadAxes),
            Condition::Region(image, holds) => {
                let sets = if *holds { [self.region, within, EMPTY] } else { [self.region, EMPTY, within] };
                self.sets.choose_moved(&self.axes.moved(self.axes.shifts(image)?), sets)
            }
        }
    }

    /// All the cells that satisfy `condition`. An image moves one level at a time, so that images share their steps.
    fn everywhere<'c>(&mut self, condition: &'c Condition, images: &mut Images<'c>) -> Result<Set, Rejection> {
        let mut distinct = |parts: &'c [Condition]| {
            parts.iter().map(|part| self.everywhere(part, images)).process_results(|sets| sets.sorted().dedup())
        };
        match condition {
            Condition::All(parts) => distinct(parts)?.try_fold(FULL, |set, part| self.sets.choose(part, set, EMPTY)),
            Condition::Any(parts) => distinct(parts)?.try_fold(EMPTY, |set, part| self.sets.choose(part, FULL, set)),
            Condition::Region(image, holds) => {
                if let Some(&known) = images.sets.get(&(&**image, *holds)) {
                    return Ok(known);
                }
                let mut set = if *holds { self.region } else { self.sets.choose(self.region, EMPTY, FULL)? };
                let shifts = self.axes.shifts(image)?.into_iter().enumerate().filter(|&(_, shift)| shift != 0);
                for (level, shift) in shifts.sorted_by_key(|&(_, shift)| shift < 0) {
                    let alone = || std::iter::repeat_n(0, level).chain([shift]);
                    let (moved, known) = images
                        .steps
                        .entry((level, shift))
                        .or_insert_with(|| (self.axes.moved(alone()), Results::new()));
                    set = self.sets.choose_knowing(moved, [set, FULL, EMPTY], known)?;
                }
                images.sets.insert((image, *holds), set);
                Ok(set)
            }
            Condition::NonNegative(_) | Condition::Holds(..) => self.satisfying(FULL, condition),
        }
    }

    /// The part of `within` whose cell at `level` passes `test`.
    fn select(&mut self, within: Set, level: usize, test: impl Fn(&Cell) -> bool) -> Result<Set, Rejection> {
        let passing = self.sets.node(level, self.axes.levels[level].cells.iter().map(|cell| Set::from(test(cell))))?;
        self.sets.choose(passing, within, EMPTY)
    }

    fn non_negative(&mut self, within: Set, inequality: Linear) -> Result<Set, Rejection> {
        if inequality.is_constant() {
            return Ok(if inequality.constant >= IBig::ZERO { within } else { EMPTY });
        }
        let Threshold { sum, bound, holds } = self.axes.threshold(inequality)?;
        if let Some(level) = sum.as_variable() {
            return self.select(within, level, |cell| (cell.sample() >= bound) == holds);
        }
        // Entry `m` is the set where the terms so far reach `m`, if the inequality is to hold, and else where they don't.
        let mut reaching: Vec<Set> = (0..=bound.max(0)).map(|missing| Set::from((missing == 0) == holds)).collect();
        for (level, coefficient) in sum.terms().rev() {
            let (cells, coefficient) = (&self.axes.levels[level].cells, small(coefficient, WEIGHT_BITS)?);
            let child = |missing: i128, cell: &Cell| reaching[(missing - coefficient * cell.sample()).max(0) as usize];
            let node = |missing| self.sets.node(level, cells.iter().map(|cell| child(missing, cell)));
            reaching = (0..=bound.max(0)).map(node).collect::<Result<_, _>>()?;
        }
        self.sets.choose(reaching[bound.max(0) as usize], within, EMPTY)
    }

    /// The cells where `sum`, an expression in levels, is a multiple of `modulus`.
    fn multiples(&mut self, sum: &Linear, modulus: i128) -> Result<Set, Rejection> {
        if !(1..=MOST_CELLS as i128).contains(&modulus) {
            return Err(Rejection::TooLarge);
        }
        let reduced = |number: &IBig| small(&number.rem_euclid(IBig::from(modulus)).into(), WEIGHT_BITS);
        // Entry `r` is the set where `r` plus the terms so far is a multiple.
        let mut completing: Vec<Set> = (0..modulus).map(|rest| Set::from(rest == 0)).collect();
        for (index, coefficient) in sum.terms().rev() {
            let (level, coefficient) = (&self.axes.levels[index], reduced(coefficient)?);
            if coefficient * level.modulus % modulus != 0 {
                return Err(Rejection::BadAxes);
            }
            let child = |rest: i128, cell: &Cell| completing[((rest + coefficient * cell.residue) % modulus) as usize];
            let nodes =
                (0..modulus).map(|rest| self.sets.node(index, level.cells.iter().map(|cell| child(rest, cell))));
            completing = nodes.collect::<Result<_, _>>()?;
        }
        Ok(completing[reduced(&sum.constant)? as usize])
    }

    /// Keeps the cells in which the residue of a level is the one that the residues of its variables give.
    pub fn tie_residue(&mut self, set: Set, level: usize) -> Result<Set, Rejection> {
        let identity = self.axes.identity(&Linear::variable(level))?;
        let consistent = self.multiples(&identity, self.axes.levels[level].modulus)?;
        self.sets.choose(consistent, set, EMPTY)
    }

    /// Removes the cells that lie wholly within `ranges`, once `refutation` has shown that no point does.
    pub fn remove_gap(&mut self, set: Set, ranges: &[Range], refutation: &[Inference]) -> Result<Set, Rejection> {
        let (mut gap, mut facts, mut scaled) = (FULL, Vec::new(), Image::new());
        for &Range { axis, least, most, residue } in ranges {
            let level = self.axes.levels.get(axis).ok_or(Rejection::BadAxes)?;
            if let Some(residue) = residue {
                // The variable is `modulus * y + residue` for a natural number `y`, which takes its place.
                let variable = level.form.as_variable().filter(|_| i128::from(residue) < level.modulus);
                scaled.insert(variable.ok_or(Rejection::BadAxes)?, level.form.times(level.modulus).plus(residue));
            }
            let excess = |bound: i128| level.form.clone().plus(-IBig::from(bound));
            facts.push(least.map(excess).unwrap_or_default());
            facts.push(most.map(excess).unwrap_or_default().times(-1));
            gap = self.select(gap, axis, |cell| {
                residue.is_none_or(|residue| cell.residue == i128::from(residue))
                    && least.is_none_or(|bound| cell.least.is_some_and(|value| value >= bound))
                    && most.is_none_or(|bound| cell.most.is_some_and(|value| value <= bound))
            })?;
        }
        let facts = facts.iter().map(|fact| fact.substitute(&scaled)).collect();
        arithmetic::refute(facts, self.axes.naturals, refutation, &mut self.sets.poller)?;
        self.sets.choose(gap, EMPTY, set)
    }

    /// Removes each path of `set` along which the identity of `combination` is negative even at its largest.
    pub fn balance(&mut self, set: Set, combination: &Linear) -> Result<Set, Rejection> {
        let mut weights = Vec::new();
        for (level, weight) in self.axes.identity(combination)?.terms() {
            weights.resize(level, 0);
            weights.push(small(weight, WEIGHT_BITS)?);
        }
        self.balance_below(&weights, 0, set, 0, &mut HashMap::new())
    }

    /// `above` is the most that the levels before `from` add to the identity.
    fn balance_below(
        &mut self,
        weights: &[i128],
        from: usize,
        set: Set,
        above: i128,
        known: &mut HashMap<(Set, i128), Set>,
    ) -> Result<Set, Rejection> {
        let (levels, top) = (&self.axes.levels, self.sets.level(set).min(weights.len()));
        // A level that the path skips takes any value. At best it adds 0, or else it can make up for anything.
        let adds_nothing = |level: usize| weights[level] == 0 || weights[level] < 0 && levels[level].is_variable();
        if set == EMPTY || !(from..top).all(adds_nothing) {
            return Ok(set);
        }
        if top == weights.len() {
            return Ok(if above < 0 { EMPTY } else { set });
        }
        if let Some(&result) = known.get(&(set, above)) {
            return Ok(result);
        }
        if known.len() > MOST_RESULTS {
            return Err(Rejection::TooLarge);
        }
        let (weight, cells) = (weights[top], &levels[top].cells);
        let mut children: Vec<Set> = self.sets.children(set).to_vec();
        // Neighbours of one residue and one child go together, so that a lemma never divides a path.
        let mut start = 0;
        while start < cells.len() {
            let (child, first) = (children[start], cells[start]);
            let alike = |&cell: &usize| children[cell] == child && cells[cell].residue == first.residue;
            let end = start + (start..cells.len()).take_while(alike).count();
            let best = match weight {
                0 => Some(0),
                1.. => cells[end - 1].most,
                _ => first.least,
            };
            if let Some(best) = best {
                children[start..end].fill(self.balance_below(weights, top + 1, child, above + weight * best, known)?);
            }
            start = end;
        }
        let result = if children == self.sets.children(set) { set } else { self.sets.node(top, children)? };
        known.insert((set, above), result);
        Ok(result)
    }
}

fn is_about_images(condition: &Condition) -> bool {
    match condition {
        Condition::All(parts) | Condition::Any(parts) => parts.iter().all(is_about_images),
        leaf => matches!(leaf, Condition::Region(..)),
    }
}
