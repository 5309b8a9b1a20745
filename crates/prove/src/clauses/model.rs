//! Finds an integer point for a full assignment, or a lemma that rules the assignment out.
//!
//! Most inequalities and quotients of a circuit play no part in one assignment. So the search starts with none, and takes
//! in only those that the assignment relies on and that its last point got wrong.

use dashu_int::IBig;
use hashbrown::HashSet;
use nimstrata_check::gates::Literal;
use nimstrata_check::obligation::Image;
use nimstrata_check::{Clause, Poller};
use nimstrata_core::formula::Linear;

use super::encoding::{Encoding, Proposition, form_of, is_true};
use crate::arithmetic::integer::{self, Refutation};
use crate::arithmetic::simplex::{Conflict, Simplex};
use crate::learner::{Trail, proposition};
use crate::verdict::Undecided;

/// A lemma is worth widening along a form that has at least so many thresholds.
const MANY_THRESHOLDS: usize = 12;

/// Inequalities over the free variables, and over just the quotients that they use.
pub struct System<'a> {
    encoding: &'a Encoding,
    simplex: Simplex,
    /// The variable of the simplex for each variable that it has.
    names: Image,
}

impl<'a> System<'a> {
    pub fn new(encoding: &'a Encoding, free: &Image) -> Self {
        Self { encoding, simplex: Simplex::new(free.len(), encoding.naturals), names: free.clone() }
    }

    /// A point at which all `roots` hold, found from a guess at the free `values`. It need not agree with all of `trail`.
    pub fn solve(
        mut self,
        trail: &Trail,
        roots: &[Literal],
        mut values: Vec<IBig>,
        poller: &mut Poller,
    ) -> Result<Result<Vec<IBig>, Clause>, Undecided> {
        loop {
            poller.tick(4 * self.encoding.propositions.len() + values.len().pow(2))?;
            let point = self.point(&values);
            let wrong = mistakes(self.encoding, trail, roots, &self.encoding.evaluate(&point));
            if wrong.is_empty() {
                return Ok(Ok(point));
            }
            match self.solve_with(wrong, poller)? {
                Ok(next) => values = next,
                Err(lemma) => return Ok(Err(lemma)),
            }
        }
    }

    /// A lemma that rules out more values of one form than `lemma` does.
    ///
    /// The other facts often fix the form, as one remainder fixes another. Its wrong values would each need a lemma.
    pub fn wider(mut self, lemma: &Clause, trail: &Trail, poller: &mut Poller) -> Result<Option<Clause>, Undecided> {
        let circuit = &self.encoding.circuit;
        let form = |fact: &Literal| circuit.inequalities.get(&(fact & !1)).map(form_of);
        let ladders = lemma.0.iter().filter_map(|fact| circuit.thresholds.get_key_value(&form(fact)?));
        let longest =
            ladders.filter(|(_, ladder)| ladder.len() >= MANY_THRESHOLDS).max_by_key(|(_, ladder)| ladder.len());
        let Some((chosen, ladder)) = longest else { return Ok(None) };
        let others = lemma.0.iter().copied().filter(|fact| form(fact).as_ref() != Some(chosen)).collect();
        let value = match self.solve_with(others, poller)? {
            Ok(values) => chosen.value(&self.point(&values)),
            Err(shorter) => return Ok(Some(shorter)),
        };
        let above = ladder.range(&value + IBig::ONE..).next().map(|(_, &reached)| reached);
        let below = ladder.range(..=&value).next_back().map(|(_, reached)| reached ^ 1);
        let weakest = above.into_iter().chain(below).filter(|&literal| trail.holds(literal)).collect();
        Ok(self.solve_with(weakest, poller)?.err())
    }

    /// Adds `literals`, and finds values for the simplex or a lemma.
    fn solve_with(
        &mut self,
        literals: Vec<Literal>,
        poller: &mut Poller,
    ) -> Result<Result<Vec<IBig>, Clause>, Undecided> {
        let found = match literals.into_iter().try_for_each(|literal| self.assume(literal)) {
            Ok(()) => integer::solve(&mut self.simplex, poller)?,
            Err(conflict) => Err(Refutation::Sum(conflict)),
        };
        let back = |(&variable, name): (&usize, &Linear)| Some((name.as_variable()?, Linear::variable(variable)));
        Ok(found.map_err(|refutation| refutation.renamed(&self.names.iter().filter_map(back).collect()).clause()))
    }

    /// The value of every variable, where the simplex has `values`.
    fn point(&self, values: &[IBig]) -> Vec<IBig> {
        let mut point = vec![IBig::ZERO; self.encoding.variables];
        self.names.iter().for_each(|(&variable, name)| point[variable] = name.value(values));
        self.encoding.complete(&mut point);
        point
    }

    fn assume(&mut self, literal: Literal) -> Result<(), Conflict> {
        let Proposition::Inequality(inequality) = &self.encoding.propositions[proposition(literal)] else {
            return Ok(());
        };
        for (variable, _) in inequality.terms() {
            if !self.names.contains_key(&variable) {
                self.names.insert(variable, Linear::variable(self.names.len()));
                self.simplex.widen(self.names.len());
                self.encoding.definitions[&variable].bounds.iter().try_for_each(|&bound| self.assume(bound))?;
            }
        }
        let fact = inequality.substitute(&self.names);
        self.simplex.assume(if literal.is_multiple_of(2) { fact } else { fact.negation() }, literal as usize)
    }
}

/// Inequalities on which `trail` relies for those `roots` that fail under `values`. At least one of them fails too.
fn mistakes(encoding: &Encoding, trail: &Trail, roots: &[Literal], values: &[bool]) -> Vec<Literal> {
    let fails = |literal: &Literal| !is_true(values, *literal);
    let is_inequality = |literal| matches!(encoding.propositions[proposition(literal)], Proposition::Inequality(_));
    let mut waiting: Vec<Literal> = roots.iter().copied().filter(fails).collect();
    let (mut seen, mut wrong) = (HashSet::new(), Vec::new());
    while let Some(literal) = waiting.pop() {
        match &encoding.propositions[proposition(literal)] {
            _ if !seen.insert(literal) => {}
            Proposition::Inequality(_) => wrong.push(literal),
            Proposition::And(operands) if literal % 2 == 0 => {
                // The two halves of an equation come in together.
                let is_pair = operands.len() == 2 && operands.iter().all(|&operand| is_inequality(operand));
                waiting.extend(operands.iter().filter(|operand| is_pair || fails(operand)));
            }
            Proposition::And(operands) => {
                let denied = operands.iter().map(|operand| operand ^ 1).filter(|&denial| trail.holds(denial));
                waiting.extend(denied.min_by_key(|&denial| trail.of(denial).place));
            }
        }
    }
    wrong
}
