//! Names each inequality and each conjunction of a goal with a proposition (Tseitin's encoding).

use std::collections::BTreeMap;

use dashu_int::IBig;
use dashu_int::ops::RemEuclid;
use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_check::Quotient;
use nimstrata_core::formula::{Formula, Linear, Node};

use crate::Undecided;
use crate::query::{Goal, Reading, read};
use crate::verdict::Meter;

/// Twice the number of a proposition, plus 1 for its negation.
pub type Literal = u32;
const ALWAYS: Literal = 0;
const NEVER: Literal = 1;

const MOST_PROPOSITIONS: usize = 1 << 22;

#[derive(Clone)]
pub enum Proposition {
    AtLeast(Linear, IBig),
    /// The first proposition is the conjunction of nothing.
    And(Vec<Literal>),
}

pub struct Gates {
    pub propositions: Vec<Proposition>,
    /// Clauses that the search has yet to take.
    pub clauses: Vec<Vec<Literal>>,
    pub quotients: Vec<Quotient>,
    first_quotient: usize,
    ladders: HashMap<Linear, BTreeMap<IBig, Literal>>,
    conjunctions: HashMap<Vec<Literal>, Literal>,
}

impl Gates {
    pub fn new(variables: usize) -> Self {
        Self {
            propositions: vec![Proposition::And(Vec::new())],
            clauses: vec![vec![ALWAYS]],
            quotients: Vec::new(),
            first_quotient: variables,
            ladders: HashMap::new(),
            conjunctions: HashMap::new(),
        }
    }

    pub fn variables(&self) -> usize {
        self.first_quotient + self.quotients.len()
    }

    pub fn goal(&mut self, goal: &Goal, region: &Formula, meter: &mut Meter) -> Result<Literal, Undecided> {
        let (image, inside) = match goal {
            Goal::Holds(inequality) => return Ok(self.inequality(inequality.clone())),
            Goal::All(parts) | Goal::Any(parts) => {
                let parts = parts.iter().map(|part| self.goal(part, region, meter)).try_collect()?;
                return Ok(self.join(parts, matches!(goal, Goal::Any(_))));
            }
            Goal::Lands { image, inside } => (image, inside),
        };
        meter.spend(6 * region.nodes().len())?;
        if self.propositions.len() > MOST_PROPOSITIONS {
            return Err(Undecided::TooManyCases);
        }
        let mut literals: Vec<Literal> = Vec::with_capacity(region.nodes().len());
        for node in region.nodes() {
            let literal = match node {
                Node::Constant(true) => ALWAYS,
                Node::Constant(false) => NEVER,
                Node::Atom(atom) => self.reading(read(atom, image)),
                Node::Not(operand) => literals[*operand] ^ 1,
                Node::And(parts) | Node::Or(parts) => {
                    self.join(parts.iter().map(|&part| literals[part]).collect(), matches!(node, Node::Or(_)))
                }
                Node::If(parts) => {
                    let [test, yes, no] = parts.map(|part| literals[part]);
                    let either = vec![self.join(vec![test, yes], false), self.join(vec![test ^ 1, no], false)];
                    self.join(either, true)
                }
            };
            literals.push(literal);
        }
        Ok(literals[region.root()] ^ Literal::from(!inside))
    }

    fn reading(&mut self, reading: Reading) -> Literal {
        let bounds = match reading {
            Reading::Bounds(bounds) => bounds,
            Reading::Divisible(sum, modulus) => {
                let form = sum.clone().plus(-&sum.constant);
                let whole = if form.is_constant() { form.clone() } else { self.quotient(form.clone(), modulus) };
                let residue = IBig::from((-sum.constant).rem_euclid(IBig::from(modulus)));
                let off = form.plus_times(-i128::from(modulus), &whole).plus(-residue);
                vec![off.clone(), off.times(-1)]
            }
        };
        let bounds = bounds.into_iter().map(|bound| self.inequality(bound)).collect();
        self.join(bounds, false)
    }

    /// The variable that is `dividend / divisor`, rounded down.
    pub fn quotient(&mut self, dividend: Linear, divisor: u64) -> Linear {
        let quotient = Quotient { dividend, divisor };
        if let Some(known) = self.quotients.iter().position(|other| *other == quotient) {
            return Linear::variable(self.first_quotient + known);
        }
        let variable = Linear::variable(self.variables());
        let rest = quotient.dividend.clone().plus_times(-i128::from(divisor), &variable);
        for bound in [rest.clone(), rest.plus(-i128::from(divisor)).negation()] {
            let literal = self.inequality(bound);
            self.clauses.push(vec![literal]);
        }
        self.quotients.push(quotient);
        variable
    }

    pub fn inequality(&mut self, inequality: Linear) -> Literal {
        if inequality.is_constant() {
            return Literal::from(inequality.constant < IBig::ZERO);
        }
        let (form, bound, holds) = inequality.threshold();
        let ladder = self.ladders.entry(form.clone()).or_default();
        let fresh = 2 * self.propositions.len() as Literal;
        if !ladder.contains_key(&bound) {
            self.clauses.extend(ladder.range(..&bound).next_back().map(|(_, &below)| vec![fresh ^ 1, below]));
            self.clauses.extend(ladder.range(&bound..).next().map(|(_, &above)| vec![above ^ 1, fresh]));
            self.propositions.push(Proposition::AtLeast(form, bound.clone()));
        }
        *ladder.entry(bound).or_insert(fresh) ^ Literal::from(!holds)
    }

    /// The conjunction of `parts`, or their disjunction.
    fn join(&mut self, parts: Vec<Literal>, is_disjunction: bool) -> Literal {
        let flip = Literal::from(is_disjunction);
        let parts =
            parts.into_iter().map(|part| part ^ flip).filter(|&part| part != ALWAYS).sorted().dedup().collect_vec();
        if parts.len() <= 1 || parts[0] == NEVER {
            return parts.first().unwrap_or(&ALWAYS) ^ flip;
        }
        let fresh = 2 * self.propositions.len() as Literal;
        let gate = *self.conjunctions.entry(parts.clone()).or_insert(fresh);
        if gate == fresh {
            self.clauses.extend(parts.iter().map(|&part| vec![part, gate ^ 1]));
            self.clauses.push([gate].into_iter().chain(parts.iter().map(|part| part ^ 1)).collect());
            self.propositions.push(Proposition::And(parts));
        }
        gate ^ flip
    }

    /// The literal here of each proposition of `other`.
    pub fn import(&mut self, other: &Self) -> Vec<Literal> {
        let mut literals: Vec<Literal> = Vec::new();
        for proposition in &other.propositions {
            literals.push(match proposition {
                Proposition::AtLeast(form, bound) => self.inequality(form.clone().plus(-bound)),
                Proposition::And(parts) => {
                    self.join(parts.iter().map(|part| literals[*part as usize / 2] ^ (part & 1)).collect(), false)
                }
            });
        }
        literals
    }
}
