//! Splits the guard of a rule into cases. A congruence becomes an equation with one more parameter.

use dashu_int::IBig;
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::{Builder, Linear, Node, NodeId, Test};
use nimstrata_core::game::Rule;

use super::{Case, RuleError};

/// The most cases of all the rules together.
pub const MOST_CASES: usize = 50_000;
/// The most branches that are tried for one rule, since nearly all of them may be impossible.
const MOST_BRANCHES: usize = 10 * MOST_CASES;

/// The units of work for one branch.
const BRANCH_WORK: u64 = 10;

/// A node of the guard, and whether it must hold or fail.
type Demand = (NodeId, bool);

/// A case that is being made.
#[derive(Clone)]
struct Branch {
    case: Case,
    next_parameter: usize,
    pending: Vec<Demand>,
    /// What only the position enters, and is no plain inequality. Splitting on it would gain nothing.
    kept: Vec<Demand>,
}

/// The cases of the rule with this `index`, after so many `earlier` cases of other rules. They may overlap.
pub fn cases(
    index: usize,
    rule: &Rule,
    variables: usize,
    earlier: usize,
    budget: &Budget,
) -> Result<Vec<Case>, RuleError> {
    let mut guard = Builder::default();
    let root = rule.condition.as_ref().map(|condition| guard.import(condition));
    let mut has_parameter = Vec::new();
    for id in root.into_iter().flat_map(|root| 0..=root) {
        has_parameter.push(match guard.node(id) {
            Node::Atom(atom) => atom.form.terms().iter().any(|&(variable, _)| variable >= variables),
            node => node.operands().iter().any(|&operand| has_parameter[operand]),
        });
    }
    let pending = root.map(|root| (root, true)).into_iter().collect();
    let case = Case::new(variables, rule.updates.clone()).with(rule.bounds.iter().cloned());
    let mut open = Vec::from_iter(case.map(|case| Branch {
        case,
        next_parameter: variables + rule.parameters,
        pending,
        kept: Vec::new(),
    }));
    let (mut cases, mut branches) = (Vec::new(), 0);
    while let Some(mut branch) = open.pop() {
        budget.check()?;
        let Some((id, holds)) = branch.pending.pop() else {
            let kept: Vec<_> = branch.kept.iter().map(|&(id, holds)| if holds { id } else { guard.not(id) }).collect();
            let condition = (!kept.is_empty()).then(|| guard.and(kept)).map(|root| guard.finish(root));
            cases.extend(branch.case.simplified().map(|case| case.under(condition)));
            continue;
        };
        let choices = choices(guard.node(id), holds, branch.next_parameter);
        let is_plain = matches!(choices.as_deref(), Some([] | [Choice { adds_parameter: false, .. }]));
        if !has_parameter[id] && !is_plain {
            branch.kept.push((id, holds));
            open.push(branch);
            continue;
        }
        branches += 1;
        budget.spend(BRANCH_WORK)?;
        let choices = choices.filter(|_| branches <= MOST_BRANCHES && earlier + cases.len() < MOST_CASES);
        let choices = choices.ok_or(RuleError::TooManyCases(index))?;
        for (mut branch, choice) in itertools::repeat_n(branch, choices.len()).zip(choices.into_iter().rev()) {
            branch.pending.extend(choice.demands);
            branch.next_parameter += usize::from(choice.adds_parameter);
            open.extend(branch.case.with(choice.bounds).map(|case| Branch { case, ..branch }));
        }
    }
    Ok(cases)
}

/// One way to meet a demand.
#[derive(Default)]
struct Choice {
    demands: Vec<Demand>,
    bounds: Vec<Linear>,
    adds_parameter: bool,
}

/// The ways for `node` to have the value `holds`, unless they are too many. A new parameter is numbered `fresh`.
fn choices(node: &Node, holds: bool, fresh: usize) -> Option<Vec<Choice>> {
    let demanding = |demands: Vec<Demand>| Choice { demands, ..Choice::default() };
    Some(match node {
        Node::Constant(value) => Vec::from_iter((*value == holds).then(Choice::default)),
        Node::Not(operand) => vec![demanding(vec![(*operand, !holds)])],
        Node::And(operands) | Node::Or(operands) if matches!(node, Node::And(_)) == holds => {
            vec![demanding(operands.iter().map(|&operand| (operand, holds)).collect())]
        }
        Node::And(operands) | Node::Or(operands) => {
            operands.iter().map(|&operand| demanding(vec![(operand, holds)])).collect()
        }
        Node::If([condition, then, otherwise]) => {
            vec![
                demanding(vec![(*then, holds), (*condition, true)]),
                demanding(vec![(*otherwise, holds), (*condition, false)]),
            ]
        }
        Node::Atom(atom) => return atom_choices(Linear::from(&atom.form), atom.test, holds, fresh),
    })
}

fn atom_choices(form: Linear, test: Test, holds: bool, fresh: usize) -> Option<Vec<Choice>> {
    let bounded = |bounds: Vec<Linear>| Choice { bounds, ..Choice::default() };
    let is_zero = |linear: Linear| vec![linear.times(-1), linear];
    let all = match test {
        Test::AtLeast(least) => vec![form.plus(-IBig::from(least))],
        Test::AtMost(most) => vec![form.times(-1).plus(most)],
        Test::Equals(target) => is_zero(form.plus(-IBig::from(target))),
        Test::Congruent { residue, modulus } => {
            let rest = form.plus_times(modulus, &Linear::variable(fresh).times(-1));
            let leaves = |residue: u64| Choice {
                adds_parameter: true,
                ..bounded(is_zero(rest.clone().plus(-i128::from(residue))))
            };
            return match holds {
                true => Some(vec![leaves(residue)]),
                false => (modulus <= MOST_CASES as u64)
                    .then(|| (0..modulus).filter(|&other| other != residue).map(leaves).collect()),
            };
        }
    };
    Some(if holds { vec![bounded(all)] } else { all.iter().map(|bound| bounded(vec![bound.negation()])).collect() })
}
