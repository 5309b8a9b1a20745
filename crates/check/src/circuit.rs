//! Turns an obligation into numbered propositions, and clauses that hold at every point that satisfies it.

use std::collections::BTreeMap;

use dashu_int::IBig;
use dashu_int::ops::RemEuclid;
use hashbrown::HashMap;
use nimstrata_core::formula::{Formula, Linear, Node};

use super::gates::{FALSE, Gates, Literal, MOST_PROPOSITIONS, TRUE};
use super::obligation::{Condition, Image, Meaning, Obligation, meaning};
use super::rejection::Poller;
use super::{Quotient, Rejection};

pub struct Circuit {
    pub gates: Gates,
    /// The inequality of each literal that affirms one. That of [`TRUE`] is `0 >= 0`.
    pub inequalities: HashMap<Literal, Linear>,
    pub thresholds: BTreeMap<Linear, BTreeMap<IBig, Literal>>,
    /// For each dividend and divisor of a quotient, the remainder.
    remainders: HashMap<(Linear, u64), Linear>,
}

impl Default for Circuit {
    fn default() -> Self {
        let (thresholds, remainders) = Default::default();
        Self { gates: Gates::after(1), inequalities: [(TRUE, Linear::default())].into(), thresholds, remainders }
    }
}

impl Circuit {
    pub fn new(obligation: &Obligation, quotients: &[Quotient], poller: &mut Poller) -> Result<Self, Rejection> {
        let mut this = Self::default();
        for (variable, quotient) in (obligation.variables..).zip(quotients) {
            poller.tick(16)?;
            this.define(variable, quotient)?;
        }
        let root = this.condition(&obligation.condition, &obligation.region, poller)?;
        this.gates.clauses.push(vec![root]);
        for rising in this.thresholds.values() {
            let neighbours = rising.values().zip(rising.values().skip(1));
            this.gates.clauses.extend(neighbours.map(|(&lower, &higher)| vec![lower, higher ^ 1]));
        }
        Ok(this)
    }

    /// Makes the new `variable` a quotient, and returns the two literals that say so.
    pub fn define(&mut self, variable: usize, quotient: &Quotient) -> Result<[Literal; 2], Rejection> {
        let Quotient { dividend, divisor } = quotient;
        let remainder = quotient.remainder(variable)?;
        let bounds = [remainder.clone(), remainder.times(-1).plus(divisor - 1)].map(|bound| self.inequality(bound));
        self.gates.clauses.extend(bounds.map(|literal| vec![literal]));
        self.remainders.insert((dividend.clone(), *divisor), remainder);
        Ok(bounds)
    }

    pub fn condition(
        &mut self,
        condition: &Condition,
        region: &Formula,
        poller: &mut Poller,
    ) -> Result<Literal, Rejection> {
        poller.tick(16)?;
        if self.gates.propositions > MOST_PROPOSITIONS {
            return Err(Rejection::TooLarge);
        }
        let mut each = |parts: &[Condition]| -> Result<Vec<_>, _> {
            parts.iter().map(|part| self.condition(part, region, poller)).collect()
        };
        Ok(match condition {
            Condition::All(parts) => each(parts).map(|parts| self.gates.and(parts))?,
            Condition::Any(parts) => each(parts).map(|parts| self.gates.or(parts))?,
            Condition::NonNegative(inequality) => self.inequality(inequality.clone()),
            Condition::Holds(formula, image, holds) => self.formula(formula, image, poller)? ^ Literal::from(!holds),
            Condition::Region(image, holds) => self.formula(region, image, poller)? ^ Literal::from(!holds),
        })
    }

    fn formula(&mut self, formula: &Formula, image: &Image, poller: &mut Poller) -> Result<Literal, Rejection> {
        let mut built: Vec<Literal> = Vec::new();
        for node in formula.nodes() {
            poller.tick(16)?;
            if self.gates.propositions > MOST_PROPOSITIONS {
                return Err(Rejection::TooLarge);
            }
            let operands: Vec<Literal> = node.operands().iter().map(|&operand| built[operand]).collect();
            built.push(match node {
                Node::Constant(value) => Literal::from(!value),
                Node::Atom(atom) => self.atom(meaning(Linear::from(&atom.form).substitute(image), atom.test))?,
                Node::Not(_) => operands[0] ^ 1,
                Node::And(_) => self.gates.and(operands),
                Node::Or(_) => self.gates.or(operands),
                Node::If(_) => {
                    let cases = [[operands[0], operands[1]], [operands[0] ^ 1, operands[2]]];
                    let cases = cases.map(|case| self.gates.and(case.to_vec()));
                    self.gates.or(cases.to_vec())
                }
            });
        }
        Ok(built[formula.root()])
    }

    fn atom(&mut self, meaning: Meaning) -> Result<Literal, Rejection> {
        let bounds = match meaning {
            Meaning::Bounds(bounds) => bounds,
            Meaning::Multiple(mut form, modulus) => {
                let wanted = IBig::from((-std::mem::take(&mut form.constant)).rem_euclid(IBig::from(modulus)));
                let remainder = if form.is_constant() { Some(&form) } else { self.remainders.get(&(form, modulus)) };
                let excess = remainder.ok_or(Rejection::BadQuotient)?.clone().plus(-wanted);
                vec![excess.clone(), excess.times(-1)]
            }
        };
        let bounds = bounds.into_iter().map(|bound| self.inequality(bound)).collect();
        Ok(self.gates.and(bounds))
    }

    pub fn inequality(&mut self, inequality: Linear) -> Literal {
        if inequality.is_constant() {
            return if inequality.constant >= IBig::ZERO { TRUE } else { FALSE };
        }
        let (form, bound, holds) = inequality.threshold();
        let literal = self.thresholds.entry(form.clone()).or_default().entry(bound).or_insert_with_key(|bound| {
            let literal = self.gates.fresh();
            self.inequalities.insert(literal, form.plus(-bound));
            literal
        });
        *literal ^ Literal::from(!holds)
    }
}
