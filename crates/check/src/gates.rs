//! Numbers propositions, and defines new ones from old ones by clauses. A definition excludes no point.

use hashbrown::HashMap;

/// `2 k` says that proposition `k` is true, and `2 k + 1` that it is false.
pub type Literal = u32;
pub const TRUE: Literal = 0;
pub const FALSE: Literal = 1;

pub const MOST_PROPOSITIONS: usize = 1 << 26;

#[derive(Clone)]
pub struct Gates {
    pub propositions: usize,
    pub clauses: Vec<Vec<Literal>>,
    conjunctions: HashMap<Vec<Literal>, Literal>,
    branches: HashMap<[Literal; 3], Literal>,
}

impl Gates {
    /// Gates that are numbered from `propositions` on. Proposition 0 is true.
    pub fn after(propositions: usize) -> Self {
        Self { propositions, clauses: vec![vec![TRUE]], conjunctions: HashMap::new(), branches: HashMap::new() }
    }

    pub fn fresh(&mut self) -> Literal {
        self.propositions += 1;
        2 * (self.propositions as Literal - 1)
    }

    pub fn or(&mut self, operands: Vec<Literal>) -> Literal {
        self.and(operands.into_iter().map(|operand| operand ^ 1).collect()) ^ 1
    }

    pub fn and(&mut self, mut operands: Vec<Literal>) -> Literal {
        operands.retain(|&operand| operand != TRUE);
        operands.sort_unstable();
        operands.dedup();
        match operands[..] {
            [] => return TRUE,
            [FALSE, ..] => return FALSE,
            [only] => return only,
            _ => {}
        }
        if let Some(&gate) = self.conjunctions.get(&operands) {
            return gate;
        }
        let gate = self.fresh();
        self.clauses.extend(operands.iter().map(|&operand| vec![gate ^ 1, operand]));
        self.clauses.push(operands.iter().map(|operand| operand ^ 1).chain([gate]).collect());
        self.conjunctions.insert(operands, gate);
        gate
    }

    pub fn branch(&mut self, test: Literal, then: Literal, otherwise: Literal) -> Literal {
        if test % 2 == 1 {
            return self.branch(test ^ 1, otherwise, then);
        }
        if then == otherwise {
            return then;
        }
        if let Some(&gate) = self.branches.get(&[test, then, otherwise]) {
            return gate;
        }
        let gate = self.fresh();
        for (gate, then, otherwise) in [(gate, then, otherwise), (gate ^ 1, then ^ 1, otherwise ^ 1)] {
            let needs = [[test ^ 1, then], [test, otherwise], [then, otherwise]];
            self.clauses.extend(needs.map(|[first, second]| vec![gate ^ 1, first, second]));
        }
        self.branches.insert([test, then, otherwise], gate);
        gate
    }
}
