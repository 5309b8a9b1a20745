//! Answers a query whose moves are fixed shifts, with decision diagrams.
//!
//! Each variable and each linear form of the region is an axis, and the axes are at first taken to be independent, so
//! that the points which meet the goal fill a finite diagram. Each path of it then either holds a true point, or gives a
//! lemma that removes it together with all paths that are empty for the same reason.

mod build;
mod grid;
mod lemma;
mod order;
mod paths;
mod store;

use itertools::Itertools;

use super::Undecided;
use super::query::{Answer, Query, narrow, smallest_first};
use super::verdict::Meter;
use crate::certificate::{Axis, Lemma, Proof};
use build::Space;
use lemma::Content;
use store::NONE;

/// How many paths are tried before the diagram is searched again.
const PATHS_IN_A_ROUND: usize = 200;
const MOST_LEMMAS: usize = 20_000;

/// Once a point is known, the most rounds that are spent on clearing the way to smaller ones.
const MOST_ROUNDS_FOR_SMALLER: usize = 8;

/// Many forms over few variables are far from independent, and are better left to clause learning.
pub fn suits(query: &Query) -> bool {
    let forms = order::forms(query.region).len();
    forms <= 12 || forms <= 2 * query.sizes.len() && query.sizes.len() > 10 || query.region.nodes().len() > 2000
}

pub fn answer(query: &Query, meter: &mut Meter) -> Result<Answer, Undecided> {
    let (mut space, region) = order::best_space(query, meter)?;
    let mut left = space.meeting(&query.goal, region, meter)?;
    let (mut lemmas, mut points, mut rounds_with_points) = (Vec::new(), Vec::new(), 0);
    while left != NONE {
        left = space.store.keep_only(left);
        let (mut found, mut learned) = (0, 0);
        for path in paths::cheapest(&space, left, PATHS_IN_A_ROUND, meter)? {
            if learned > 0 && !space.has_path(left, &path) {
                continue;
            }
            match lemma::examine(&space, left, &path, &lemmas, meter)? {
                Content::Point(point) => {
                    points.extend(narrow(&point));
                    found += 1;
                }
                Content::Empty(lemma) => {
                    let before = left;
                    left = space.apply(before, &lemma, meter)?;
                    lemmas.extend((left != before || matches!(lemma, Lemma::Residue(_))).then_some(lemma));
                    learned += 1;
                }
            }
        }
        rounds_with_points += usize::from(found > 0 || rounds_with_points > 0);
        if found > 4 * learned || rounds_with_points > MOST_ROUNDS_FOR_SMALLER {
            let points = smallest_first(points, query.sizes);
            return if points.is_empty() { Err(Undecided::FarCounterexample) } else { Ok(Answer::Points(points)) };
        }
        if lemmas.len() > MOST_LEMMAS {
            return Err(Undecided::TooManyCases);
        }
    }
    Ok(Answer::Empty(Proof::Diagram { axes: axes(&space), lemmas }))
}

fn axes(space: &Space) -> Vec<Axis> {
    space.grid.lines.iter().map(|line| Axis { form: line.form.clone(), modulus: line.modulus as u32 }).collect_vec()
}
