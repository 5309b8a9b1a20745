//! Grows the checker's circuit, and remembers what each of its variables and propositions means.

use std::collections::BTreeMap;

use dashu_int::IBig;
use dashu_int::ops::DivEuclid;
use itertools::Itertools;
use nimstrata_check::circuit::Circuit;
use nimstrata_check::gates::Literal;
use nimstrata_check::obligation::{Condition, Obligation};
use nimstrata_check::{Poller, Quotient};
use nimstrata_core::formula::{Formula, Linear, Test};

use crate::learner::proposition;
use crate::query::leaves;
use crate::verdict::Undecided;

const MOST_PROPOSITIONS: usize = 1 << 22;

pub enum Proposition {
    Inequality(Linear),
    /// The first proposition is the conjunction of nothing.
    And(Vec<Literal>),
}

/// What makes a variable a quotient of earlier ones.
pub struct Definition {
    pub quotient: Quotient,
    pub bounds: [Literal; 2],
    /// The proof defines those that congruences need. The others are the certificate's, and belong to witnesses.
    pub is_for_congruence: bool,
}

pub struct Encoding {
    region: Formula,
    pub naturals: usize,
    pub variables: usize,
    pub circuit: Circuit,
    pub propositions: Vec<Proposition>,
    pub definitions: BTreeMap<usize, Definition>,
}

impl Encoding {
    /// Takes the region and the variables of `obligation`, but not yet its condition.
    pub fn new(Obligation { region, naturals, variables, .. }: &Obligation) -> Self {
        let (circuit, propositions, definitions) = Default::default();
        Self { region: region.clone(), naturals: *naturals, variables: *variables, circuit, propositions, definitions }
    }

    /// The variable that is `quotient`.
    pub fn quotient(&mut self, quotient: Quotient, is_for_congruence: bool) -> Result<Linear, Undecided> {
        let is_it = |known: &Definition| known.quotient == quotient && known.is_for_congruence == is_for_congruence;
        if let Some((&variable, _)) = self.definitions.iter().find(|(_, known)| is_it(known)) {
            return Ok(Linear::variable(variable));
        }
        self.variables += 1;
        self.define(self.variables - 1, quotient, is_for_congruence)?;
        Ok(Linear::variable(self.variables - 1))
    }

    pub fn define(&mut self, variable: usize, quotient: Quotient, is_for_congruence: bool) -> Result<(), Undecided> {
        if is_for_congruence {
            self.circuit.define(variable, &quotient)?;
        }
        let remainder = quotient.remainder(variable)?;
        let bounds = [remainder.clone(), remainder.times(-1).plus(quotient.divisor - 1)];
        let bounds = bounds.map(|bound| self.circuit.inequality(bound));
        self.circuit.gates.clauses.extend(bounds.map(|literal| vec![literal]));
        self.definitions.insert(variable, Definition { quotient, bounds, is_for_congruence });
        Ok(())
    }

    /// The quotients that a proof lists.
    pub fn own_quotients(&self) -> Vec<Quotient> {
        self.definitions.values().filter(|each| each.is_for_congruence).map(|each| each.quotient.clone()).collect()
    }

    /// The literal that says that `condition` holds. The quotients that its congruences need are defined first.
    pub fn literal(&mut self, condition: &Condition, poller: &mut Poller) -> Result<Literal, Undecided> {
        let mut needed = Vec::new();
        for leaf in leaves(condition) {
            let (formula, image) = match leaf {
                Condition::Region(image, _) => (&self.region, &**image),
                Condition::Holds(formula, image, _) => (formula, image),
                Condition::NonNegative(_) | Condition::All(_) | Condition::Any(_) => continue,
            };
            poller.tick(32 * formula.nodes().len())?;
            let congruences = formula.atoms().filter_map(|atom| match atom.test {
                Test::Congruent { modulus, .. } => Some((&atom.form, modulus)),
                Test::AtLeast(_) | Test::AtMost(_) | Test::Equals(_) => None,
            });
            for (form, divisor) in congruences.unique() {
                let dividend = form_of(&Linear::from(form).substitute(image));
                needed.extend((!dividend.is_constant()).then_some(Quotient { dividend, divisor }));
            }
        }
        needed.into_iter().unique().try_for_each(|quotient| self.quotient(quotient, true).map(drop))?;
        let literal = self.circuit.condition(condition, &self.region, poller)?;
        if self.circuit.gates.propositions > MOST_PROPOSITIONS { Err(Undecided::TooManyCases) } else { Ok(literal) }
    }

    /// Records the new propositions. Returns the new clauses, with those that tie each threshold to its neighbours.
    pub fn take_clauses(&mut self) -> Vec<Vec<Literal>> {
        let (first, mut clauses) = (self.propositions.len(), std::mem::take(&mut self.circuit.gates.clauses));
        let mut ladders = Vec::new();
        for literal in (first..self.circuit.gates.propositions).map(|number| 2 * number as Literal) {
            let Some(inequality) = self.circuit.inequalities.get(&literal).filter(|_| literal > 0) else {
                self.propositions.push(Proposition::And(Vec::new()));
                continue;
            };
            let bound = -&inequality.constant;
            let ladder = &self.circuit.thresholds[&form_of(inequality)];
            ladders.extend(ladder.range(..&bound).next_back().map(|(_, &below)| vec![literal ^ 1, below]));
            let above = ladder.range(&bound..).nth(1).filter(|&(_, &above)| proposition(above) < first);
            ladders.extend(above.map(|(_, &above)| vec![above ^ 1, literal]));
            self.propositions.push(Proposition::Inequality(inequality.clone()));
        }
        // The only clauses of two literals are those by which a conjunction implies an operand.
        for clause in &clauses {
            if let [gate, operand] = clause[..]
                && let Proposition::And(operands) = &mut self.propositions[proposition(gate)]
            {
                operands.push(operand);
            }
        }
        clauses.append(&mut ladders);
        clauses
    }

    /// Gives the quotients in `point` the values that its other entries call for.
    pub fn complete(&self, point: &mut [IBig]) {
        for (&variable, Definition { quotient, .. }) in &self.definitions {
            point[variable] = quotient.dividend.value(point).div_euclid(IBig::from(quotient.divisor));
        }
    }

    /// The value of each proposition at `point`.
    pub fn evaluate(&self, point: &[IBig]) -> Vec<bool> {
        let mut values = Vec::with_capacity(self.propositions.len());
        for each in &self.propositions {
            values.push(match each {
                Proposition::Inequality(inequality) => inequality.value(point) >= IBig::ZERO,
                Proposition::And(operands) => operands.iter().all(|&operand| is_true(&values, operand)),
            });
        }
        values
    }
}

/// `sum` without its constant.
pub fn form_of(sum: &Linear) -> Linear {
    sum.clone().plus(-&sum.constant)
}

pub fn is_true(values: &[bool], literal: Literal) -> bool {
    values[proposition(literal)] == literal.is_multiple_of(2)
}
