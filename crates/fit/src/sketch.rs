//! Finds out which points lie along which facet of a region, so that the LP can be asked about one facet at a time.
//!
//! A union of polyhedra with blurred edges is fitted by gradient descent. The points whose label then hangs on one
//! blurred half-space alone go to the LP, which proposes the exact slope.

use fastrand::Rng;
use itertools::Itertools;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::formula::Form;

use super::forms::primitive;
use super::{Points, lp};

const STEPS: usize = 500;
const BATCH: usize = 64;

/// A blurred half-space: a weight for each scaled variable and for the constant, with the state of the descent.
#[derive(Clone)]
struct BlurredFacet {
    weights: Vec<f32>,
    gradient: Vec<f32>,
    momentum: Vec<f32>,
    energy: f32,
}

/// A union of blurred polyhedra, and the points that it is fitted to.
struct Sketch<'a> {
    points: &'a Points,
    /// Each point with its variables centred and scaled, and a last entry 1.
    scaled: Vec<Vec<f32>>,
    is_p: bool,
    terms: Vec<Vec<BlurredFacet>>,
}

/// Forms for the facets of the points labelled `is_p`, seen as a union of up to `terms` polyhedra.
pub fn facets(points: &Points, is_p: bool, terms: usize, random: &mut Rng, budget: &Budget) -> Result<Vec<Form>, Stop> {
    let width = points.variables() + 1;
    let facet = |_| BlurredFacet {
        weights: (1..width).map(|_| random.f32() - 0.5).chain([0.5]).collect(),
        gradient: vec![0.0; width],
        momentum: vec![0.0; width],
        energy: 0.0,
    };
    let facets = (0..4 * terms + 2).map(facet).collect_vec();
    let terms = facets.chunks_exact(facets.len() / terms).map(<[BlurredFacet]>::to_vec).collect();
    let mut sketch = Sketch { points, scaled: scale(points), is_p, terms };
    for _ in 0..2 {
        sketch.descend(random, budget)?;
        sketch.prune();
    }
    sketch.descend(random, budget)?;
    let mut forms = Vec::new();
    for (term, facet) in sketch.places() {
        budget.spend(lp::WORK)?;
        forms.extend(sketch.slopes(term, facet));
    }
    Ok(forms)
}

fn scale(points: &Points) -> Vec<Vec<f32>> {
    let count = points.len() as f64;
    let moments = (0..points.variables()).map(|variable| {
        let entries = || points.iter().map(|(point, _)| point[variable] as f64);
        let mean = entries().sum::<f64>() / count;
        (mean, (entries().map(|entry| (entry - mean) * (entry - mean)).sum::<f64>() / count).sqrt().max(1e-9))
    });
    let moments = moments.collect_vec();
    let scaled = |(&entry, (mean, spread)): (&i64, &(f64, f64))| ((entry as f64 - mean) / spread) as f32;
    points.iter().map(|(point, _)| point.iter().zip(&moments).map(scaled).chain([1.0]).collect()).collect()
}

impl BlurredFacet {
    fn height(&self, point: &[f32]) -> f32 {
        self.weights.iter().zip(point).map(|(weight, entry)| weight * entry).sum()
    }

    /// A logistic curve made of arithmetic alone, so that it is the same on every platform.
    fn inside(&self, point: &[f32]) -> f32 {
        let power = (0..5).fold(1.0 - self.height(point).clamp(-12.0, 12.0) / 32.0, |power, _| power * power);
        1.0 / (1.0 + power)
    }

    /// One step along the gathered gradient, scaled by its recent size.
    fn step(&mut self, rate: f32) {
        self.energy = 0.95 * self.energy + 0.05 * self.gradient.iter().map(|part| part * part).sum::<f32>();
        for (weight, momentum, gradient) in itertools::izip!(&mut self.weights, &mut self.momentum, &mut self.gradient)
        {
            *momentum = 0.8 * *momentum + 0.2 * std::mem::take(gradient);
            *weight += rate * *momentum / (self.energy.sqrt() + 1e-3);
        }
    }
}

impl Sketch<'_> {
    fn places(&self) -> Vec<(usize, usize)> {
        let in_term = |term: usize| (0..self.terms[term].len()).map(move |facet| (term, facet));
        (0..self.terms.len()).flat_map(in_term).collect()
    }

    fn is_wanted(&self, index: usize) -> bool {
        self.points.is_p(index) == self.is_p
    }

    /// Raises the likelihood of the labels.
    fn descend(&mut self, random: &mut Rng, budget: &Budget) -> Result<(), Stop> {
        let (mut insides, mut memberships) = (Vec::new(), Vec::new());
        for _ in 0..STEPS {
            budget.spend((BATCH * self.places().len() * (self.points.variables() + 10) / 100) as u64)?;
            for _ in 0..BATCH {
                let index = random.u32(..self.scaled.len() as u32) as usize;
                let (point, is_wanted) = (&self.scaled[index], self.is_wanted(index));
                insides.clear();
                memberships.clear();
                for facets in &self.terms {
                    let each = facets.iter().map(|facet| facet.inside(point)).inspect(|&inside| insides.push(inside));
                    memberships.push(0.999 * each.product::<f32>());
                }
                let outside: f32 = memberships.iter().map(|membership| 1.0 - membership).product();
                let pull = if is_wanted { outside / (1.001 - outside) } else { -1.0 };
                let mut insides = insides.iter();
                for (facets, membership) in self.terms.iter_mut().zip(&memberships) {
                    for (facet, inside) in facets.iter_mut().zip(&mut insides) {
                        let force = pull * membership / (1.0 - membership) * (1.0 - inside);
                        if force.abs() > 1e-4 {
                            facet.gradient.iter_mut().zip(point).for_each(|(part, entry)| *part += force * entry);
                        }
                    }
                }
            }
            self.terms.iter_mut().flatten().for_each(|facet| facet.step(0.6));
        }
        Ok(())
    }

    fn errors(&self, terms: &[Vec<BlurredFacet>]) -> usize {
        let holds = |point: &[f32]| terms.iter().any(|facets| facets.iter().all(|facet| facet.height(point) > 0.0));
        self.scaled.iter().enumerate().filter(|&(index, point)| holds(point) != self.is_wanted(index)).count()
    }

    /// Removes the terms and facets that matter little. Two that stand for one facet would hide it from each other.
    fn prune(&mut self) {
        let slack = self.scaled.len() / 150;
        let mut errors = self.errors(&self.terms);
        let whole_terms = (0..self.terms.len()).rev().map(|term| (term, None));
        let mut attempt = |sketch: &mut Self, (term, facet): (usize, Option<usize>)| {
            let mut fewer = sketch.terms.clone();
            match facet {
                Some(facet) => drop(fewer[term].remove(facet)),
                None => drop(fewer.remove(term)),
            }
            let more_errors = sketch.errors(&fewer);
            if more_errors <= errors + slack {
                (sketch.terms, errors) = (fewer, more_errors);
            }
        };
        whole_terms.for_each(|place| attempt(self, place));
        self.places().into_iter().rev().for_each(|(term, facet)| attempt(self, (term, Some(facet))));
    }

    /// The integer forms that best separate the points whose label hangs on one facet.
    fn slopes(&self, term: usize, facet: usize) -> Vec<Form> {
        let hangs = |point: &[f32]| {
            self.terms.iter().enumerate().all(|(other, facets)| match other == term {
                true => facets.iter().enumerate().all(|(each, side)| each == facet || side.height(point) > 2.0),
                false => facets.iter().any(|side| side.height(point) < -2.0),
            })
        };
        let critical = (0..self.scaled.len()).filter(|&index| hangs(&self.scaled[index])).collect_vec();
        let sides = |worst: f32| {
            [(true, 1.0), (false, -1.0)].map(|(is_wanted, sign)| {
                let near = |&&index: &&usize| sign * self.terms[term][facet].height(&self.scaled[index]) > worst;
                let indices = critical.iter().filter(|&&index| self.is_wanted(index) == is_wanted).filter(near);
                indices.map(|&index| self.points.point(index)).collect_vec()
            })
        };
        // A point far on the wrong side belongs to a part of the region that the sketch lacks.
        let direction =
            [-2.0, -0.7, 0.0].into_iter().map(sides).find_map(|[above, below]| lp::direction(&above, &below));
        let [above, below] = sides(f32::NEG_INFINITY);
        let roundings = direction.iter().flat_map(|direction| lp::roundings(direction));
        let ranked = roundings.sorted_by_cached_key(|factors| lp::overlap(factors, &above, &below));
        ranked.filter_map(|factors| primitive(&factors)).unique().take(2).collect()
    }
}
