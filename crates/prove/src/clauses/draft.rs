//! Carries a proof over to the obligation that the checker states once all witnesses are known.

use nimstrata_check::gates::Literal;
use nimstrata_check::obligation::{Image, Obligation};
use nimstrata_check::{Clause, Inference, Poller, Proof, Quotient};
use nimstrata_core::formula::Linear;

use super::encoding::{Encoding, Proposition};
use crate::learner::proposition;
use crate::verdict::Undecided;

/// Clauses that refute conditions which were required one by one, in the numbering that came of that.
pub struct Draft {
    pub encoding: Encoding,
    pub clauses: Vec<Clause>,
}

impl Draft {
    /// The proof for `obligation`, which requires all the same conditions. Its `quotients` include those of the draft.
    pub fn finish(
        mut self,
        obligation: &Obligation,
        quotients: &[Quotient],
        poller: &mut Poller,
    ) -> Result<Proof, Undecided> {
        let (old, mut new) = (&self.encoding, Encoding::new(obligation));
        new.literal(&obligation.condition, poller)?;
        (new.naturals..).zip(quotients).try_for_each(|(variable, each)| new.define(variable, each.clone(), false))?;
        let mut names = Image::new();
        for variable in old.naturals..old.variables {
            let name = match old.definitions.get(&variable) {
                None => Linear::variable(variable + quotients.len()),
                Some(definition) => {
                    let dividend = definition.quotient.dividend.substitute(&names);
                    new.quotient(Quotient { dividend, ..definition.quotient }, definition.is_for_congruence)?
                }
            };
            names.insert(variable, name);
        }
        let mut literals: Vec<Literal> = Vec::new();
        let renamed = |literal: Literal, literals: &[Literal]| literals[proposition(literal)] ^ (literal % 2);
        for each in &old.propositions {
            poller.tick(16)?;
            literals.push(match each {
                Proposition::Inequality(inequality) => new.circuit.inequality(inequality.substitute(&names)),
                Proposition::And(all) => {
                    new.circuit.gates.and(all.iter().map(|&each| renamed(each, &literals)).collect())
                }
            });
        }
        for Clause(facts, steps) in &mut self.clauses {
            facts.iter_mut().for_each(|fact| *fact = renamed(*fact, &literals));
            for step in steps {
                if let Inference::Split(inequality) = step {
                    *inequality = inequality.substitute(&names);
                }
            }
        }
        Ok(Proof::Clauses { quotients: new.own_quotients(), clauses: self.clauses })
    }
}
