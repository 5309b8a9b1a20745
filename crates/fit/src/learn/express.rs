//! Writes what was learned as a formula, in which variables that are alike appear only as their sum.

use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_core::formula::{Builder, Form, Formula, NodeId, Test};
use nimstrata_core::sequence::shortest_loop;
use nimstrata_notation::formula::Tidy;

use super::rules::{Feature, ListRule, RuleList, Threshold};

/// Builds formulas over leaders, each of which stands for the sum of the variables that follow it.
pub struct Writer<'a> {
    builder: Builder,
    leaders: &'a [usize],
}

impl<'a> Writer<'a> {
    pub fn new(leaders: &'a [usize]) -> Self {
        Self { builder: Builder::default(), leaders }
    }

    pub fn finish(&self, root: NodeId) -> Formula {
        self.builder.finish(root).tidy()
    }

    pub fn constant(&mut self, value: bool) -> NodeId {
        self.builder.constant(value)
    }

    fn atom(&mut self, coefficient: impl Fn(usize) -> i64, test: Test) -> NodeId {
        self.builder.atom(Form::from_coefficients(self.leaders.iter().map(|&leader| coefficient(leader))), test)
    }

    fn test(&mut self, variable: usize, test: Test) -> NodeId {
        self.atom(|leader| (leader == variable).into(), test)
    }

    /// `children[n]` where `variable` is `n`. Past their end, the children repeat from `start`.
    pub fn periodic_cases(&mut self, variable: usize, children: &[NodeId], start: usize) -> NodeId {
        let (start, length) = shortest_loop(children, start);
        let period = length - start;
        let in_cycle = |count: usize| children[start + (count + period * start - start) % period];
        let mut result = in_cycle(period - 1);
        for residue in (0..period - 1).rev().filter(|&residue| in_cycle(residue) != in_cycle(period - 1)) {
            let condition = self.test(variable, Test::Congruent { residue: residue as u64, modulus: period as u64 });
            result = self.builder.branch(condition, in_cycle(residue), result);
        }
        for count in (0..start).rev().filter(|&count| children[count] != in_cycle(count)) {
            let condition = self.test(variable, Test::Equals(count as i128));
            result = self.builder.branch(condition, children[count], result);
        }
        result
    }

    /// Chooses among `cases` by the exclusive or of the `colours` of the odd variables. Other colours cannot occur.
    pub fn colour_cases(&mut self, colours: &HashMap<usize, u32>, cases: &[(u32, NodeId)]) -> NodeId {
        let Some(&(first, node)) = cases.first() else { return self.constant(false) };
        let differing = cases.iter().fold(0, |bits, (colour, _)| bits | (colour ^ first));
        if cases.iter().all(|case| case.1 == node) {
            return node;
        }
        let bit = 1 << differing.trailing_zeros();
        let (even, odd): (Vec<_>, Vec<_>) = cases.iter().partition(|(colour, _)| colour & bit == 0);
        let (even, odd) = (self.colour_cases(colours, &even), self.colour_cases(colours, &odd));
        let has_bit = |leader| colours.get(&leader).is_some_and(|colour| colour & bit != 0).into();
        let condition = self.atom(has_bit, Test::Congruent { residue: 0, modulus: 2 });
        self.builder.branch(condition, even, odd)
    }

    pub fn list(&mut self, list: &RuleList) -> NodeId {
        let mut result = self.constant(list.otherwise);
        for run in list.rules.chunk_by(|a, b| a.label == b.label).rev() {
            // A run of rules for N is written as the conditions that P must meet.
            let inside = run[0].label;
            let (single, longer): (Vec<_>, Vec<_>) = run.iter().partition(|rule| rule.literals.len() == 1);
            let none_of = single.iter().map(|rule| negated(&rule.literals[0])).collect_vec();
            let mut operands = self.literals(&none_of, !inside);
            operands.extend(longer.into_iter().map(|rule| self.rule(rule)));
            operands.push(result);
            result = if inside { self.builder.or(operands) } else { self.builder.and(operands) };
        }
        result
    }

    /// That a rule for P applies, or that a rule for N does not.
    fn rule(&mut self, rule: &ListRule) -> NodeId {
        let operands = self.literals(&rule.literals, rule.label);
        if rule.label { self.builder.and(operands) } else { self.builder.or(operands) }
    }

    /// The parts of the conjunction of `literals`, each negated unless `positive`. Variables that are all zero become
    /// one sum, and two bounds that meet become an equation.
    fn literals(&mut self, literals: &[Threshold], positive: bool) -> Vec<NodeId> {
        let zero = |literal: &Threshold| match literal.feature {
            Feature::Variable(variable) if literal.bound == 1 && !literal.at_least => Some(variable),
            _ => None,
        };
        let zeros = literals.iter().filter_map(zero).collect_vec();
        let mut parts = Vec::new();
        if !zeros.is_empty() {
            let test = if positive { Test::Equals(0) } else { Test::AtLeast(1) };
            parts.push(self.atom(|leader| zeros.contains(&leader).into(), test));
        }
        for literal in literals.iter().filter(|literal| zero(literal).is_none()) {
            let step = if literal.at_least { 1 } else { -1 };
            let meets = literals.contains(&Threshold { bound: literal.bound + step, ..negated(literal) });
            if meets && literal.at_least {
                let equal = self.bound(&literal.feature, Test::Equals(literal.bound.into()));
                parts.push(if positive { equal } else { self.builder.not(equal) });
            } else if !meets {
                let bound = i128::from(literal.bound);
                let test = if literal.at_least == positive { Test::AtLeast(bound) } else { Test::AtMost(bound - 1) };
                parts.push(self.bound(&literal.feature, test));
            }
        }
        parts
    }

    fn bound(&mut self, feature: &Feature, test: Test) -> NodeId {
        match (feature, test) {
            (&Feature::Variable(variable), Test::AtMost(0)) => self.test(variable, Test::Equals(0)),
            (&Feature::Variable(variable), _) => self.test(variable, test),
            (Feature::Form(form), _) => self.atom(|leader| form[leader], test),
            (&Feature::Residue { variable, residue, modulus }, _) => {
                let congruent = self.test(variable, Test::Congruent { residue, modulus });
                if test.passes(&1.into()) { congruent } else { self.builder.not(congruent) }
            }
        }
    }
}

fn negated(literal: &Threshold) -> Threshold {
    Threshold { at_least: !literal.at_least, ..literal.clone() }
}
