//! Atoms as the search sees them, and the way from a union of their conjunctions to a formula.

use itertools::Itertools;

use super::feature::Column;
use crate::region::{Builder, Formula, NodeId, Test};

/// The index of a point in the working set.
pub type Row = u16;

/// How a literal compares a point's rank with its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Relation {
    Equal,
    Unequal,
    AtLeast,
    Below,
}

/// An atom or its negation, on one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Literal {
    pub column: usize,
    pub relation: Relation,
    pub rank: u16,
    pub cost: u32,
}

/// A conjunction.
pub type Term = Vec<Literal>;

pub fn cost(term: &[Literal]) -> u32 {
    term.iter().map(|literal| literal.cost).sum()
}

impl Literal {
    pub fn new(columns: &[Column], column: usize, relation: Relation, rank: usize) -> Self {
        let price = columns[column].price(rank, matches!(relation, Relation::AtLeast | Relation::Below));
        Self { column, relation, rank: rank as u16, cost: price + if relation == Relation::Unequal { 4 } else { 0 } }
    }

    pub fn holds(self, columns: &[Column], row: Row) -> bool {
        let rank = columns[self.column].ranks[usize::from(row)];
        match self.relation {
            Relation::Equal => rank == self.rank,
            Relation::Unequal => rank != self.rank,
            Relation::AtLeast => rank >= self.rank,
            Relation::Below => rank < self.rank,
        }
    }

    /// The same atom among `new` columns, which hold its feature on at least the same points.
    pub fn moved(self, old: &[Column], new: &[Column]) -> Option<Self> {
        let source = &old[self.column];
        let column = new.iter().position(|column| column.feature == source.feature)?;
        let value = match self.relation {
            Relation::Equal | Relation::Unequal => source.values[usize::from(self.rank)].into(),
            Relation::AtLeast | Relation::Below => source.cut(self.rank.into()).1,
        };
        let rank = new[column].values.partition_point(|&other| i128::from(other) < value);
        Some(Self::new(new, column, self.relation, rank))
    }

    fn negated(self) -> Self {
        let relation = match self.relation {
            Relation::Equal => Relation::Unequal,
            Relation::Unequal => Relation::Equal,
            Relation::AtLeast => Relation::Below,
            Relation::Below => Relation::AtLeast,
        };
        Self { relation, ..self }
    }
}

/// A union of terms that holds exactly on the points of one label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cover {
    pub is_p: bool,
    pub terms: Vec<Term>,
}

impl Cover {
    pub fn literals(&self) -> impl Iterator<Item = Literal> {
        self.terms.iter().flatten().copied()
    }

    /// The cost once common literals are factored out.
    pub fn cost(&self) -> u32 {
        factor(self.terms.clone()).cost()
    }

    /// When a point is P. A cover of N becomes a conjunction of clauses. With `natural`, no entry is negative.
    pub fn formula(&self, columns: &[Column], natural: bool) -> Formula {
        let mut writer = Writer { builder: Builder::default(), columns, negate: !self.is_p, natural };
        let root = writer.write(&factor(self.terms.clone()));
        writer.builder.finish(root)
    }
}

/// A union of branches. Each is some literals and, unless they suffice, a further union.
struct Union(Vec<(Term, Option<Union>)>);

impl Union {
    fn cost(&self) -> u32 {
        self.0.iter().map(|(term, rest)| cost(term) + rest.as_ref().map_or(0, Self::cost)).sum()
    }
}

fn factor(mut terms: Vec<Term>) -> Union {
    let mut branches = Vec::new();
    loop {
        let counted = terms.iter().flatten().copied().sorted().dedup_with_count();
        let Some((_, commonest)) = counted.filter(|&(count, _)| count > 1).min_by_key(|&(count, _)| usize::MAX - count)
        else {
            break;
        };
        let mut sharing = terms.extract_if(.., |term| term.contains(&commonest)).collect_vec();
        let mut common = sharing[0].clone();
        common.retain(|literal| sharing.iter().all(|term| term.contains(literal)));
        sharing.iter_mut().for_each(|term| term.retain(|literal| !common.contains(literal)));
        branches.push((common, Some(factor(sharing))));
    }
    branches.extend(terms.into_iter().map(|term| (term, None)));
    Union(branches)
}

struct Writer<'a> {
    builder: Builder,
    columns: &'a [Column],
    negate: bool,
    natural: bool,
}

impl Writer<'_> {
    /// Operands are sorted by their forms, so that descriptions of one shape are written alike.
    fn write(&mut self, union: &Union) -> NodeId {
        let columns = self.columns;
        let order = |literal: &Literal| (&columns[literal.column].feature, literal.relation, literal.rank);
        let keys = |term: &Term| term.iter().map(order).sorted().collect_vec();
        let mut branches = Vec::new();
        for (term, rest) in union.0.iter().sorted_by_cached_key(|(term, rest)| (rest.is_some(), term.len(), keys(term)))
        {
            let mut parts =
                term.iter().sorted_by_key(|literal| order(literal)).map(|&each| self.atom(each)).collect_vec();
            parts.extend(rest.as_ref().map(|rest| self.write(rest)));
            branches.push(if self.negate { self.builder.or(parts) } else { self.builder.and(parts) });
        }
        if self.negate { self.builder.and(branches) } else { self.builder.or(branches) }
    }

    fn atom(&mut self, literal: Literal) -> NodeId {
        let Literal { column, relation, rank, .. } = if self.negate { literal.negated() } else { literal };
        let (column, rank) = (&self.columns[column], usize::from(rank));
        let (form, value) = (column.feature.form.clone(), column.values[rank]);
        let never_negative = self.natural && form.terms().iter().all(|term| term.1 > 0);
        let test = match (relation, column.feature.modulus) {
            (Relation::Unequal, Some(2)) => {
                return self.builder.atom(form, Test::Congruent { residue: 1 - value as u64, modulus: 2 });
            }
            (_, Some(modulus)) => Test::Congruent { residue: value as u64, modulus: modulus.into() },
            (Relation::Equal | Relation::Unequal, None) => Test::Equals(value.into()),
            (Relation::AtLeast, None) => Test::AtLeast(column.cut(rank).1),
            (Relation::Below, None) if never_negative && column.cut(rank).0 == 0 => Test::Equals(0),
            (Relation::Below, None) => Test::AtMost(column.cut(rank).0),
        };
        let atom = self.builder.atom(form, test);
        if relation == Relation::Unequal { self.builder.not(atom) } else { atom }
    }
}
