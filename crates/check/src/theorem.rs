//! The checker's entry points, and the theorem that only they can make.

use nimstrata_core::budget::Budget;
use nimstrata_core::formula::{Builder, Form, Formula, Test};
use nimstrata_core::game::{Family, Game, Kind, Pattern, Periodic, Split};
use rayon::prelude::*;

use super::obligation::{Merged, Obligation, vector_step};
use super::rules::{self, Moves, variable_of};
use super::{Certificate, Corollary, Proof, Rejection, cases, clauses, tactics};

/// A region that the checker has shown to be exactly the P-positions of a closed family.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Theorem {
    game: Game,
    family: Family,
    formula: Formula,
    periodic: Option<Periodic>,
}

/// The statement that, in some subfamilies of a family that need not be closed, the P-positions are `formula`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    pub family: Family,
    pub split: Split,
    pub patterns: Vec<Pattern>,
    pub formula: Formula,
}

/// Checks that `certificate` proves its region for `game`.
pub fn check(game: &Game, certificate: &Certificate, budget: &Budget) -> Result<Theorem, Rejection> {
    budget.check()?;
    let Certificate { family, periodic, formula, witnesses, proofs, .. } = certificate;
    let moves = rules::moves(game, certificate, budget)?;
    let variables = game.variables(family).len();
    is_over(formula, variables)?;
    let obligations = match &moves {
        Moves::Heap(_) if !witnesses.is_empty() => return Err(Rejection::BadWitness),
        Moves::Heap(heaps) => Merged::new(formula, variables).heap_step(heaps, game.convention, budget)?,
        Moves::Vector(moves) => {
            let mut all = Vec::new();
            for place in game.token_places().map_or(vec![None], |vertices| (0..vertices).map(Some).collect()) {
                budget.check()?;
                all.extend(vector_step((formula, variables), (moves, game.convention), place, witnesses)?);
            }
            all
        }
    };
    if obligations.len() != proofs.len() {
        return Err(Rejection::ProofCount { needed: obligations.len(), given: proofs.len() });
    }
    let results: Vec<_> = obligations.par_iter().zip(proofs).map(|(each, proof)| meets(each, proof, budget)).collect();
    results.into_iter().collect::<Result<(), _>>()?;
    Ok(Theorem { game: game.clone(), family: family.clone(), formula: formula.clone(), periodic: *periodic })
}

fn meets(obligation: &Obligation, proof: &Proof, budget: &Budget) -> Result<(), Rejection> {
    match proof {
        Proof::Diagram { axes, tactics } => tactics::check(obligation, axes, tactics, budget),
        Proof::Clauses { quotients, clauses } => clauses::check(obligation, quotients, clauses, budget),
        Proof::Cases { scales, parities, cases } => cases::check(obligation, (scales, parities), cases, budget),
    }
}

fn is_over(formula: &Formula, variables: usize) -> Result<(), Rejection> {
    let known = formula.atoms().flat_map(|atom| atom.form.terms()).all(|&(variable, _)| variable < variables);
    if known { Ok(()) } else { Err(Rejection::UnknownVariable) }
}

impl Theorem {
    /// The game, with its convention.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The family whose variables the region is written in.
    pub fn family(&self) -> &Family {
        &self.family
    }

    /// The region: a position is P exactly when this holds.
    pub fn formula(&self) -> &Formula {
        &self.formula
    }

    /// Set when the theorem covers all heap sizes. The last variables then count whole classes of heaps.
    pub fn periodic(&self) -> Option<Periodic> {
        self.periodic
    }

    /// Whether the theorem gives the outcome of every position of `family`.
    pub fn covers(&self, family: &Family) -> bool {
        self.variables_of(family.members()).is_ok()
    }

    /// Checks that `claim` agrees with the theorem at every position that it speaks of.
    pub fn check_corollary(&self, claim: &Claim, corollary: &Corollary, budget: &Budget) -> Result<(), Rejection> {
        let token = self.game.token_places();
        let mut sources: Vec<usize> = token.map(|_| 0).into_iter().collect();
        sources.extend(self.variables_of(claim.family.members())?);
        let scope = claim.split.condition(&claim.patterns);
        is_over(&scope, sources.len())?;
        is_over(&claim.formula, sources.len())?;

        let mut builder = Builder::default();
        let proved = builder.import_with(&self.formula, |builder, atom| {
            builder
                .atom(Form::from_coefficients(sources.iter().map(|&source| atom.form.coefficient(source))), atom.test)
        });
        let claimed = builder.import(&claim.formula);
        let denied = builder.not(claimed);
        let differ = if proved == claimed { builder.constant(false) } else { builder.branch(proved, denied, claimed) };
        let mut all = vec![builder.import(&scope), differ];
        all.extend(token.map(|vertices| builder.atom(Form::variable(0), Test::AtMost(vertices as i128 - 1))));
        let root = builder.and(all);
        meets(&Merged::new(&builder.finish(root), sources.len()).emptiness(), &corollary.proof, budget)
    }

    /// Checks that replacing the heaps `from` by the heaps `to` keeps the outcome beside any position of the theorem
    /// whose heaps are at most `up_to`.
    pub fn check_reduction(
        &self,
        from: &[u32],
        to: &[u32],
        up_to: u32,
        corollary: &Corollary,
        budget: &Budget,
    ) -> Result<(), Rejection> {
        if !matches!(self.game.kind, Kind::Heap(_)) {
            return Err(Rejection::NotCovered);
        }
        let (from, to, heaps) = (self.variables_of(from)?, self.variables_of(to)?, self.family.members());
        let beside = heaps.partition_point(|&heap| heap <= up_to);
        meets(&Merged::new(&self.formula, heaps.len()).reduction(&from, &to, beside), &corollary.proof, budget)
    }

    /// Whether every form of the region has one value on the heaps `from` and on the heaps `to`. They then have the same
    /// outcome beside any position, which needs no further proof.
    pub fn counts_alike(&self, from: &[u32], to: &[u32]) -> bool {
        let (Kind::Heap(_), Ok(from), Ok(to)) = (&self.game.kind, self.variables_of(from), self.variables_of(to))
        else {
            return false;
        };
        let value =
            |form: &Form, heaps: &[usize]| heaps.iter().map(|&at| i128::from(form.coefficient(at))).sum::<i128>();
        self.formula.atoms().all(|atom| value(&atom.form, &from) == value(&atom.form, &to))
    }

    /// The variable of the region that counts each of `members`.
    fn variables_of(&self, members: &[u32]) -> Result<Vec<usize>, Rejection> {
        let token = usize::from(self.game.token_places().is_some());
        let variable = |&member: &u32| Some(token + variable_of(&self.family, self.periodic, member)?);
        members.iter().map(variable).collect::<Option<_>>().ok_or(Rejection::NotCovered)
    }
}
