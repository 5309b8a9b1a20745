//! The counterexample loop of vector and graph games: where the proof breaks, the truth joins the data.

use nimstrata_check::Rejection;
use nimstrata_core::budget::{Budget, Stop};
use nimstrata_core::game::{Family, Game, Split};
use nimstrata_fit::Points;
use nimstrata_notation::game::PositionText;
use nimstrata_prove::{Prover, Undecided, Verdict};
use nimstrata_table::{Bound, Dense};

use super::data::Data;
use super::fitter::Fitter;
use super::{DeepenError, Request, describe, scopes};
use crate::model::{Depths, Discovery, Evidence, Finding, Proof, ProofProgress, Status};
use crate::store::Tables;

/// With no time limit, the number of regions that are tried, and the work for each proof.
const MOST_ROUNDS: u32 = 30;
const PROOF_WORK: u64 = 600_000_000;
/// The counterexamples of one attempt that are solved, and the work for each.
const MOST_COUNTEREXAMPLES: usize = 16;
const OUTCOME_WORK: u64 = 20_000_000;

/// Why the loop ended without a theorem.
#[derive(Debug, thiserror::Error)]
pub enum Unproved {
    #[error("Some subfamilies have no description that matches their data, so there is nothing to prove.")]
    Undescribed,
    #[error("The induction step breaks at {0}, which is too large to solve.")]
    FarCounterexample(String),
    #[error("The pattern keeps changing as the data grows: counterexamples refuted {0} regions in turn.")]
    KeepsChanging(u32),
    #[error("The induction step is undecided: {0}.")]
    Undecided(#[from] Undecided),
    #[error("The checker did not accept the certificate: {0}.")]
    Rejected(#[from] Rejection),
    #[error("The search for a proof ended: {0}.")]
    Ended(#[from] DeepenError),
}

impl From<Stop> for Unproved {
    fn from(stop: Stop) -> Self {
        Self::Ended(stop.into())
    }
}

/// Proves a region for the family `closed`, starting from `findings`, or from nothing if there are none. They are
/// repaired in place, so whatever the result, none is left that a counterexample refuted.
///
/// # Errors
/// No region could be proved.
pub fn prove_by_repair(
    game: &Game,
    closed: &Family,
    split: &Split,
    findings: &mut Vec<Finding>,
    tables: &Tables,
    budget: &Budget,
) -> Result<Proof, Unproved> {
    let scopes = &scopes(game, split);
    let request = Request { game, family: closed, split, scopes, max_size: None, hints: &[], earlier: &[], effort: 0 };
    if findings.is_empty() {
        *findings = describe::quietly(&request, tables, budget)?;
    }
    let whole_region = |findings: &[Finding]| {
        let discovery = Discovery {
            subject: Some((game.clone(), closed.clone())),
            periodic: None,
            title: String::new(),
            variables: game.variables(closed),
            split: split.clone(),
            findings: findings.to_vec(),
            proof: ProofProgress::default(),
        };
        discovery.whole_region()
    };
    if findings.iter().any(|finding| finding.status <= Status::Failed) {
        return Err(Unproved::Undescribed);
    }
    let is_timed = budget.time_left().is_some();
    let allowance = || budget.with_work_unless_timed(PROOF_WORK);
    let (prover, fitter) = (Prover::new(game, closed), Fitter::new(&request, budget));
    let mut lessons = Points::new(split.moduli.len());
    let rounds = if is_timed { 20 * MOST_ROUNDS } else { MOST_ROUNDS };
    for round in 1..=rounds {
        match prover.attempt(&whole_region(findings), &allowance()) {
            Verdict::Proved(certificate) => return Ok(Proof::check(game, certificate, &allowance())?),
            Verdict::Refuted(positions) => solve(&request, &positions, &mut lessons, budget)?,
            Verdict::Undecided(reason) => return Err(reason.into()),
        }
        for finding in findings.iter_mut() {
            mend(finding, &lessons, &request, &fitter, tables, budget)?;
        }
        if findings.iter().any(|finding| finding.status == Status::Failed) {
            return Err(if round > 1 { Unproved::KeepsChanging(round) } else { Unproved::Undescribed });
        }
    }
    Err(Unproved::KeepsChanging(rounds))
}

/// Adds the true outcomes of `positions` and their options to `lessons`. The wrong label may be at any of them.
fn solve(request: &Request, positions: &[Vec<u64>], lessons: &mut Points, budget: &Budget) -> Result<(), Unproved> {
    let Request { game, family, .. } = *request;
    let known = lessons.len();
    for position in positions.iter().take(MOST_COUNTEREXAMPLES) {
        let table = match Dense::below(game, family, position, &budget.with_work(OUTCOME_WORK)) {
            Ok(table) => table,
            Err(Stop::Work | Stop::Memory) => continue,
            Err(stop) => return Err(stop.into()),
        };
        for near in game.options(family, position).chain([position.clone()]) {
            table.outcome(&near).inspect(|outcome| lessons.push_natural(&near, outcome.is_p()));
        }
    }
    match positions.first() {
        Some(far) if lessons.len() == known => Err(Unproved::FarCounterexample(game.show_position(family, far))),
        _ => Ok(()),
    }
}

/// Refits `finding` if `lessons` refute it.
fn mend(
    finding: &mut Finding,
    lessons: &Points,
    request: &Request,
    fitter: &Fitter,
    tables: &Tables,
    budget: &Budget,
) -> Result<(), DeepenError> {
    let position = |row| lessons.point(row).iter().map(|entry| entry.unsigned_abs()).collect::<Vec<_>>();
    let own = lessons.select((0..lessons.len()).filter(|&row| request.split.contains(&finding.scope, &position(row))));
    if finding.formula.as_ref().is_some_and(|formula| own.misses(formula).is_empty()) {
        return Ok(());
    }
    let bound = finding.evidence.depths.map_or(Bound::Depth(3), |depths| depths.fitted);
    let table = tables.get(request.game, request.family, bound, budget)?;
    let mut data = Data::new(&table, request.split, &finding.scope);
    (0..own.len()).for_each(|row| data.points.push(own.point(row), own.is_p(row)));
    let (formula, comparison) = fitter.fit(&mut data, finding.formula.clone())?;
    let (status, stopped) = match comparison.misses.is_empty() {
        true => (Status::Unstable, "It was repaired where the proof broke, and has not been tested since."),
        false => (Status::Failed, "The proof broke, and no description was found that matches the counterexamples."),
    };
    let evidence = Evidence {
        fitted_on: Some(format!("{bound} and the prover's counterexamples")),
        fitted_points: data.points.len() as u64,
        refits: finding.evidence.refits + 1,
        misses: comparison.smallest(),
        stopped: stopped.to_owned(),
        depths: Some(Depths { fitted: bound, checked: bound }),
        times: finding.evidence.times.clone(),
        ..Evidence::default()
    };
    *finding = Finding { scope: finding.scope.clone(), status, formula: Some(formula), evidence };
    Ok(())
}
