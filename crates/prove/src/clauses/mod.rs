//! Answers any query by clause learning over linear inequalities.
//!
//! "No move wins" speaks of all amounts, which a solver without quantifiers cannot say. So each point that it finds is
//! tried, and if a move wins there, that move is made general and required to fail too.

mod gates;
mod search;
mod witness;

use dashu_int::IBig;
use nimstrata_check::{Proof, Witness};
use nimstrata_core::budget::Stop;
use nimstrata_core::formula::Linear;

use super::Undecided;
use super::query::{Answer, Goal, Query, narrow, size, smallest_first};
use super::vectors::{Play, Turn};
use super::verdict::Meter;
use gates::{Gates, Literal};
use search::Search;

const MOST_WITNESSES: usize = 1000;
const MOST_POINTS: usize = 24;
const WORK_FOR_MORE_POINTS: u64 = 1 << 19;

/// The moves by any amount that must all fail at a point, and the general moves that were found so far.
pub struct Witnesses<'a> {
    pub turn: &'a Turn<'a>,
    pub found: Vec<Witness>,
}

/// Values for all the variables of `query` that meet its goal.
pub fn any_point(query: &Query, meter: &mut Meter) -> Result<Option<Vec<IBig>>, Undecided> {
    let point = Hunt::new(query, None, meter)?.search.solve(None, meter)?;
    Ok(point.map(|point| point[..query.sizes.len() + query.amounts].to_vec()))
}

pub fn answer(query: &Query, witnesses: Option<&mut Witnesses>, meter: &mut Meter) -> Result<Answer, Undecided> {
    let mut hunt = Hunt::new(query, witnesses, meter)?;
    let Some(first) = hunt.next(None, meter)? else { return hunt.proof(meter).map(Answer::Empty) };
    let mut points = Vec::from_iter(narrow(&first));
    let ending = hunt.collect_small(hunt.size.value(&first), &mut points, meter);
    meter.limit = u64::MAX;
    match ending {
        Err(reason) if points.is_empty() || reason == Undecided::Stopped(Stop::Work) => Err(reason),
        _ if points.is_empty() => Err(Undecided::FarCounterexample),
        _ => Ok(Answer::Points(smallest_first(points, query.sizes))),
    }
}

struct Hunt<'a, 'b> {
    query: &'a Query<'a>,
    witnesses: Option<&'a mut Witnesses<'b>>,
    search: Search,
    /// The goal, and then that each witness fails.
    required: Vec<Goal>,
    size: Linear,
}

impl<'a, 'b> Hunt<'a, 'b> {
    fn new(query: &'a Query, witnesses: Option<&'a mut Witnesses<'b>>, meter: &mut Meter) -> Result<Self, Undecided> {
        let naturals = query.sizes.len();
        let search = Search::new(naturals + query.amounts, naturals);
        let size = Linear::from_terms(query.sizes.iter().copied().enumerate());
        let mut hunt = Self { query, witnesses, search, required: Vec::new(), size };
        match &query.goal {
            Goal::All(parts) => parts.iter().try_for_each(|part| hunt.require(part.clone(), meter))?,
            goal => hunt.require(goal.clone(), meter)?,
        }
        Ok(hunt)
    }

    fn require(&mut self, goal: Goal, meter: &mut Meter) -> Result<(), Undecided> {
        let literal = self.search.gates.goal(&goal, self.query.region, meter)?;
        self.search.gates.clauses.push(vec![literal]);
        self.required.push(goal);
        Ok(())
    }

    /// A point, of at most the given size, that meets the goal and from which no move by any amount wins.
    fn next(&mut self, largest: Option<&IBig>, meter: &mut Meter) -> Result<Option<Vec<IBig>>, Undecided> {
        let small = largest.map(|largest| self.search.gates.inequality(self.size.times(-1).plus(largest.clone())));
        while let Some(mut point) = self.search.solve(small, meter)? {
            point.truncate(self.query.sizes.len());
            let Some(Witnesses { turn, found }) = self.witnesses.as_deref_mut() else { return Ok(Some(point)) };
            if let Some(vertex) = turn.place {
                point[0] = vertex.into();
            }
            let Some((rule, example)) = turn.winning_move(&point, meter)? else { return Ok(Some(point)) };
            if found.len() == MOST_WITNESSES {
                return Err(Undecided::TooManyCases);
            }
            let amounts = witness::generalise(turn.region, &turn.moves[rule], example, &mut self.search.gates)?;
            let fails = Play::new(&turn.moves[rule], &amounts).fails();
            found.push(Witness { rule, amounts });
            self.require(fails, meter)?;
        }
        Ok(None)
    }

    /// Finds the least size by bisection, and then points near that size that differ in some atom.
    fn collect_small(
        &mut self,
        mut least: IBig,
        points: &mut Vec<Vec<u64>>,
        meter: &mut Meter,
    ) -> Result<(), Undecided> {
        let mut too_small = IBig::NEG_ONE;
        while &too_small + 1 < least {
            let middle = (&too_small + &least) / 2;
            match self.next(Some(&middle), meter)? {
                Some(point) => {
                    least = self.size.value(&point);
                    points.extend(narrow(&point));
                }
                None => too_small = middle,
            }
        }
        let nearby: IBig = least * 2 + 8;
        points.retain(|point| IBig::from(size(point, self.query.sizes)) <= nearby);
        // More points are a help, but not worth much more than the first one cost.
        meter.limit = 2 * meter.spent + WORK_FOR_MORE_POINTS;
        for _ in 0..MOST_POINTS {
            let Some(point) = self.next(Some(&nearby), meter)? else { break };
            points.extend(narrow(&point));
            self.search.forbid_last_case();
        }
        Ok(())
    }

    /// The checker numbers the propositions in an order that was not known while witnesses were still being added.
    fn proof(&self, meter: &mut Meter) -> Result<Proof, Undecided> {
        let quotients = self.search.gates.quotients.clone();
        let mut fresh = Gates::new(self.query.sizes.len() + self.query.amounts);
        for quotient in &quotients {
            fresh.quotient(quotient.dividend.clone(), quotient.divisor);
        }
        for goal in &self.required {
            fresh.goal(goal, self.query.region, meter)?;
        }
        let renumbered = fresh.import(&self.search.gates);
        let mut clauses = self.search.needed_clauses();
        let rename = |literal: &mut Literal| *literal = renumbered[*literal as usize / 2] ^ (*literal & 1);
        clauses.iter_mut().flat_map(|clause| &mut clause.0).for_each(rename);
        Ok(Proof::Clauses { quotients, clauses })
    }
}
