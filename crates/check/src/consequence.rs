//! What follows from a theorem: descriptions of subfamilies, reductions, and winning strategies.

use nimstrata_core::budget::Budget;
use nimstrata_core::formula::{Builder, Form, Formula, Test};
use nimstrata_core::game::{Family, Game, Pattern, Rules, Split};

use super::heap_step::Merged;
use super::obligation::Obligation;
use super::sizes::in_counts;
use super::theorem::{meets, meets_all};
use super::vector_step::Turn;
use super::{Choice, Corollary, Quotient, ReductionProof, Rejection, StrategyProof, Theorem};

/// The statement that, in some subfamilies of a family that need not be closed, the P-positions are `formula`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    pub family: Family,
    pub split: Split,
    pub patterns: Vec<Pattern>,
    pub formula: Formula,
}

/// A statement about a game that the checker has accepted. Nothing else can make one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checked<T> {
    game: Game,
    statement: T,
}

impl<T> Checked<T> {
    /// The game, with its convention.
    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn statement(&self) -> &T {
        &self.statement
    }
}

/// The statement that the heaps `from` and the heaps `to` have the same outcome beside any position of `beside`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reduction {
    pub from: Vec<u32>,
    pub to: Vec<u32>,
    pub beside: Family,
}

/// The statement that, at every N-position of `family` that has a move, the first choice that applies wins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WinningMoves {
    pub family: Family,
    pub quotients: Vec<Quotient>,
    pub choices: Vec<Choice>,
}

impl Theorem {
    /// Checks that `claim` agrees with the theorem at every position that it speaks of.
    pub fn check_corollary(
        &self,
        claim: &Claim,
        corollary: &Corollary,
        budget: &Budget,
    ) -> Result<Checked<Claim>, Rejection> {
        let variables = self.game().token_entries() + claim.family.members().len();
        meets(&Merged::new(&self.disagreement(claim)?, variables).emptiness(), &corollary.proof, budget)?;
        Ok(self.checked(claim.clone()))
    }

    /// The formula that holds at the positions of `claim` where it differs from the theorem.
    pub fn disagreement(&self, claim: &Claim) -> Result<Formula, Rejection> {
        let token = self.game().token_places();
        let mut sources: Vec<usize> = token.map(|_| 0).into_iter().collect();
        sources.extend(self.variables_of(claim.family.members())?);
        let fits = claim.split.moduli.len() == sources.len() && claim.patterns.iter().all(|each| claim.split.has(each));
        if !(fits && claim.formula.is_over(sources.len())) {
            return Err(Rejection::UnknownVariable);
        }
        let restricted = |form: &Form| Form::from_coefficients(sources.iter().map(|&source| form.coefficient(source)));
        let mut builder = Builder::default();
        let proved = match self.periodic().filter(|_| self.reads_sizes()) {
            Some(periodic) => {
                builder.import(&in_counts(self.formula(), periodic, &claim.family).ok_or(Rejection::TooLarge)?)
            }
            None => {
                builder.import_with(self.formula(), |builder, atom| builder.atom(restricted(&atom.form), atom.test))
            }
        };
        let claimed = builder.import(&claim.formula);
        let differ = builder.differ(proved, claimed);
        let mut all = vec![builder.import(&claim.split.condition(&claim.patterns)), differ];
        all.extend(token.map(|vertices| builder.atom(Form::variable(0), Test::AtMost(vertices as i128 - 1))));
        all.extend(self.game().domain(&claim.family).map(|domain| builder.import(&domain)));
        let root = builder.and(all);
        Ok(builder.finish(root))
    }

    /// Checks a reduction, beside any position of the theorem's family whose heaps are small enough.
    pub fn check_reduction(
        &self,
        reduction: &ReductionProof,
        budget: &Budget,
    ) -> Result<Checked<Reduction>, Rejection> {
        let ReductionProof { from, to, up_to, proof } = reduction;
        match proof {
            Some(proof) => meets(&self.failure_to_reduce(from, to, *up_to)?, proof, budget)?,
            None if self.counts_alike(from, to) => {}
            None => return Err(Rejection::ProofCount { needed: 1, given: 0 }),
        }
        let beside = Family::new(self.family().members().iter().copied().filter(|heap| heap <= up_to));
        Ok(self.checked(Reduction { from: from.clone(), to: to.clone(), beside }))
    }

    /// The obligation of a reduction. It speaks of the totals that [`Merged`] makes of the theorem's variables.
    pub fn failure_to_reduce(&self, from: &[u32], to: &[u32], up_to: u32) -> Result<Obligation, Rejection> {
        if !self.has_only_counts() {
            return Err(Rejection::NotCovered);
        }
        let (from, to, heaps) = (self.variables_of(from)?, self.variables_of(to)?, self.family().members());
        let beside = heaps.partition_point(|&heap| heap <= up_to);
        Ok(Merged::new(self.formula(), heaps.len()).reduction(&from, &to, beside))
    }

    /// Whether every form of the region has one value on the heaps `from` and on the heaps `to`.
    pub fn counts_alike(&self, from: &[u32], to: &[u32]) -> bool {
        let (true, Ok(from), Ok(to)) = (self.has_only_counts(), self.variables_of(from), self.variables_of(to)) else {
            return false;
        };
        let value =
            |form: &Form, heaps: &[usize]| heaps.iter().map(|&at| i128::from(form.coefficient(at))).sum::<i128>();
        self.formula().atoms().all(|atom| value(&atom.form, &from) == value(&atom.form, &to))
    }

    /// Checks a winning strategy for a game on a fixed number of variables.
    pub fn check_strategy(
        &self,
        strategy: &StrategyProof,
        budget: &Budget,
    ) -> Result<Checked<WinningMoves>, Rejection> {
        let StrategyProof { quotients, choices, proofs } = strategy;
        let Rules::Vector(rules) = self.game().rules(self.family()) else { return Err(Rejection::NotCovered) };
        let mut obligations = Vec::new();
        for turn in Turn::all(&rules, self.game().convention, self.formula()) {
            budget.check()?;
            obligations.push(turn.misplayed(quotients, choices)?);
        }
        meets_all(&obligations, proofs, budget)?;
        Ok(self.checked(WinningMoves {
            family: self.family().clone(),
            quotients: quotients.clone(),
            choices: choices.clone(),
        }))
    }

    fn has_only_counts(&self) -> bool {
        self.game().is_heap_game() && !self.reads_sizes()
    }

    fn checked<T>(&self, statement: T) -> Checked<T> {
        Checked { game: self.game().clone(), statement }
    }
}
