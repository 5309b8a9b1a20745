//! A formula arranged for reading: repeated forms and conditions are named, and what remains is a shallow tree.
//!
//! Text, LaTeX, Python and HTML are all written from an [`Outline`], so they agree on names and on the count of atoms.

use easy_ext::ext;
use hashbrown::{HashMap, HashSet};
use nimstrata_core::formula::{Form, Formula, Node, NodeId};

use super::is_variable_name;
use super::statement::{Side, Statement};

/// A condition nested deeper than this is named, so writers may recurse.
const MAX_DEPTH: usize = 6;
/// The rest of a longer chain of cases is named.
const MAX_ARMS: usize = 24;
/// A form with fewer terms is as easy to read as a name.
pub const LONG_FORM: usize = 3;

/// Definitions, each using only earlier ones, and the condition that they lead up to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outline {
    pub forms: Vec<(String, Side)>,
    pub conditions: Vec<(String, Clause)>,
    pub body: Clause,
}

/// A condition as it is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clause {
    Constant(bool),
    /// One of the outline's named conditions.
    Named(String),
    Statement(Statement),
    Not(Box<Clause>),
    All(Vec<Clause>),
    Any(Vec<Clause>),
    /// The first arm whose guard holds gives the value. Each arm is a guard and a value.
    Cases {
        arms: Vec<(Clause, Clause)>,
        otherwise: Box<Clause>,
    },
}

#[ext(Outlined)]
pub impl Formula {
    /// The number of comparisons and congruences in the printed formula, where a named condition counts once.
    fn atom_count(&self) -> u64 {
        let plan = Plan::new(self);
        (0..self.nodes().len()).filter(|&id| matches!(self.nodes()[id], Node::Atom(_))).map(|id| plan.written(id)).sum()
    }

    /// The formula arranged for reading.
    fn outline(&self, variables: &[String]) -> Outline {
        let plan = Plan::new(self);
        let taken: HashSet<String> = variables.iter().map(|name| name.to_lowercase()).collect();
        let free = |name: &String| !taken.contains(&name.to_lowercase()) && is_variable_name(name);

        let repeated = plan.repeated_forms();
        let letters = "abcdefghjkm".chars().map(String::from).filter(free).collect::<Vec<_>>();
        let letters = if letters.len() < repeated.len() { Vec::new() } else { letters };
        let form_names = letters.into_iter().chain((1..).map(|number| format!("f{number}")).filter(free));
        let forms: Vec<_> = form_names.zip(repeated).collect();

        let named = (0..self.nodes().len()).filter(|&id| plan.named[id]).collect::<Vec<_>>();
        let condition_names = (1..).map(|number| format!("C{number}")).filter(free);
        let writer = Writer {
            nodes: self.nodes(),
            variables,
            forms: forms.iter().map(|(name, form)| (*form, name.as_str())).collect(),
            conditions: named.iter().copied().zip(condition_names).collect(),
        };
        Outline {
            forms: forms.iter().map(|(name, form)| (name.clone(), Side::of(form, variables))).collect(),
            conditions: named.iter().map(|id| (writer.conditions[id].clone(), writer.spell_out(*id))).collect(),
            body: writer.spell_out(self.root()),
        }
    }
}

/// Which nodes get a name.
struct Plan<'a> {
    nodes: &'a [Node],
    /// How often each node is mentioned. A negation is never named, so its mentions count for its operand.
    mentions: Vec<u64>,
    named: Vec<bool>,
}

impl<'a> Plan<'a> {
    fn new(formula: &'a Formula) -> Self {
        let nodes = formula.nodes();
        let mut plan = Self { nodes, mentions: vec![0; nodes.len()], named: vec![false; nodes.len()] };
        plan.mentions[formula.root()] = 1;
        // For each node, how deep it is written and how many arms of a chain of cases come before it.
        let mut places = vec![(0, 0); nodes.len()];
        for (id, node) in nodes.iter().enumerate().rev() {
            let (depth, arms) = places[id];
            plan.named[id] = match node {
                Node::Constant(_) | Node::Not(_) => false,
                Node::Atom(atom) => plan.mentions[id] > 1 && atom.form.terms().len() >= LONG_FORM,
                _ => plan.mentions[id] > 1 || depth >= MAX_DEPTH || arms >= MAX_ARMS,
            };
            let (depth, arms) = if plan.named[id] { (0, 0) } else { (depth, arms) };
            for (index, &operand) in node.operands().iter().enumerate() {
                plan.mentions[operand] += plan.written(id);
                places[operand] = match (node, &nodes[operand]) {
                    (Node::If(_), Node::If(_)) if index == 2 => (depth, arms + 1),
                    (Node::Not(_), _) => (depth, 0),
                    _ => (depth + 1, 0),
                };
            }
        }
        plan
    }

    /// How often the node is spelt out.
    fn written(&self, id: NodeId) -> u64 {
        if self.named[id] { 1 } else { self.mentions[id] }
    }

    /// The long forms that occur in several atoms, with either sign, in order of first use.
    fn repeated_forms(&self) -> Vec<&'a Form> {
        let mut first_uses: Vec<(&Form, usize)> = Vec::new();
        let mut indices: HashMap<Form, usize> = HashMap::new();
        for node in self.nodes {
            let Node::Atom(atom) = node else { continue };
            let opposite = atom.form.negated().and_then(|negated| indices.get(&negated).copied());
            let index = opposite.unwrap_or_else(|| *indices.entry(atom.form.clone()).or_insert(first_uses.len()));
            if index == first_uses.len() {
                first_uses.push((&atom.form, 0));
            }
            first_uses[index].1 += 1;
        }
        first_uses.retain(|&(form, uses)| uses > 1 && form.terms().len() >= LONG_FORM);
        first_uses.into_iter().map(|(form, _)| form).collect()
    }
}

struct Writer<'a> {
    nodes: &'a [Node],
    variables: &'a [String],
    forms: HashMap<&'a Form, &'a str>,
    conditions: HashMap<NodeId, String>,
}

impl Writer<'_> {
    fn mention(&self, id: NodeId) -> Clause {
        self.conditions.get(&id).map_or_else(|| self.spell_out(id), |name| Clause::Named(name.clone()))
    }

    fn spell_out(&self, id: NodeId) -> Clause {
        let mention_all = |operands: &[NodeId]| operands.iter().map(|&operand| self.mention(operand)).collect();
        match &self.nodes[id] {
            Node::Constant(value) => Clause::Constant(*value),
            Node::Atom(atom) => Clause::Statement(Statement::new(self.side(&atom.form), atom.test)),
            Node::Not(operand) => {
                let clause = self.mention(*operand);
                let folded = if let Clause::Statement(statement) = &clause { statement.negated() } else { None };
                folded.map_or_else(|| Clause::Not(Box::new(clause)), Clause::Statement)
            }
            Node::And(operands) => Clause::All(mention_all(operands)),
            Node::Or(operands) => Clause::Any(mention_all(operands)),
            Node::If([guard, value, rest]) => {
                let (mut arms, otherwise) = match self.mention(*rest) {
                    Clause::Cases { arms, otherwise } => (arms, otherwise),
                    clause => (Vec::new(), Box::new(clause)),
                };
                arms.insert(0, (self.mention(*guard), self.mention(*value)));
                Clause::Cases { arms, otherwise }
            }
        }
    }

    fn side(&self, form: &Form) -> Side {
        let name =
            |form: &Form, sign| Some(Side { terms: vec![(sign, (*self.forms.get(form)?).to_owned())], constant: 0 });
        name(form, 1).or_else(|| name(&form.negated()?, -1)).unwrap_or_else(|| Side::of(form, self.variables))
    }
}
