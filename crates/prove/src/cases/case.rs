//! Settles one case. The region is opened at an image only when a point shows that the learner is wrong about it.

use itertools::Itertools;
use nimstrata_check::cases::Common;
use nimstrata_check::gates::Literal;
use nimstrata_check::{Case, Poller};
use nimstrata_core::formula::Linear;

use super::bounds::{Bounds, add_identity};
use super::choice::is_count;
use super::points::Points;
use super::skeleton::Part;
use crate::learner::{Learner, Progress};
use crate::query::narrow;
use crate::verdict::Undecided;

const MOST_POINTS: usize = 6;
/// After this many conflicts the simplex looks for an identity that the learner lacks.
const CONFLICTS_BETWEEN_CHECKS: usize = 100;

/// What all cases of a query have in common.
pub struct Problem<'a> {
    pub common: Common<'a>,
    pub root: Part,
    pub sizes: &'a [u64],
    /// It knows the obligation, and the region nowhere.
    pub learner: Learner<Bounds<'a>>,
}

impl<'a> Problem<'a> {
    /// A learner that has been told `assumed`, and the value that this gives each shared literal.
    pub fn assuming(&self, assumed: &[Literal]) -> (Learner<Bounds<'a>>, impl Fn(Literal) -> Option<bool> + use<>) {
        let mut learner = self.learner.clone();
        assumed.iter().for_each(|&literal| learner.give(&[literal]));
        let shared = 0..2 * self.common.scales.propositions as Literal;
        let settled = shared.map(|literal| learner.trail.value(literal)).collect_vec();
        (learner, move |literal: Literal| settled[literal as usize])
    }

    /// The proof that `assumed` holds nowhere outside the `excluded` cases, or else points at which it does.
    pub fn settle(
        &self,
        assumed: &[Literal],
        excluded: &[Vec<Literal>],
        poller: &mut Poller,
    ) -> Result<Result<Case, Vec<Vec<u64>>>, Undecided> {
        poller.budget.spend(16 + self.common.gates.propositions as u64 / 16)?;
        let (common, scales, region) = (&self.common, self.common.scales, &self.common.obligation.region);
        let (mut learner, settled) = self.assuming(assumed);
        excluded.iter().for_each(|case| learner.give(&case.iter().map(|literal| literal ^ 1).collect_vec()));
        for scale in (self.sizes.len()..scales.scales.len()).filter(|&scale| is_count(&scales.scales[scale].form)) {
            for sign in [1, -1].into_iter().filter(|_| !learner.is_contradictory).collect_vec() {
                add_identity(&mut learner, Linear::from_terms([(scale, sign)]), poller)?;
            }
        }
        let (mut gates, mut finder) = (common.gates.clone(), Points::new(scales));
        let (mut points, mut opened) = (Vec::new(), Vec::new());
        while points.len() < MOST_POINTS {
            let progress = learner.search(&[], CONFLICTS_BETWEEN_CHECKS, poller)?;
            if progress == Progress::Contradiction {
                break;
            }
            if !finder.is_feasible(&mut learner, poller)? || progress == Progress::Paused {
                continue;
            }
            let Some(point) = finder.point(&mut learner, poller)? else { continue };
            let point = narrow(&point).ok_or(Undecided::FarCounterexample)?.into_iter().map(i128::from).collect_vec();
            let wrong = self.root.mistakes(&learner.trail, &point, region).into_iter().unique();
            let rests: Vec<_> = wrong
                .map(|image| common.remainder(&common.images[image].0, &settled).map(|rest| (image, rest)))
                .try_collect()?;
            poller.tick(2 * rests.len() * region.nodes().len())?;
            if let Some((image, rest)) = rests.into_iter().min_by_key(|(_, rest)| rest.nodes.len()) {
                common.open(image, &rest, &mut gates)?;
                learner.grow(gates.propositions);
                for clause in gates.clauses.drain(..) {
                    learner.give(&clause);
                    clause.into_iter().for_each(|literal| learner.must_decide(literal));
                }
                opened.push(image);
                continue;
            }
            // The next point must lack some variable of this one, or it would teach much the same.
            let lacks = point.iter().positions(|&count| count > 0).map(|variable| scales.implied_by(2 * variable, 0));
            learner.give(&lacks.collect_vec());
            points.push(self.root.shrink(point, self.sizes, common, poller)?);
        }
        if !points.is_empty() {
            return Ok(Err(points));
        }
        let (used, clauses) = learner.proof();
        let balances = used.into_iter().map(|rule| learner.theory.combinations[rule as usize].clone()).collect();
        Ok(Ok(Case { assumed: assumed.to_vec(), opened, balances, clauses }))
    }
}
