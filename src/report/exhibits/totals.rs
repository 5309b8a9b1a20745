//! Heaps that can stand in for each other, counted together, and what each move does to those totals.

use std::collections::BTreeMap;

use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::{Builder, Form, Formula, Linear, Test};
use nimstrata_core::game::{Family, Game, Rule, Rules, Split};

use super::logic::{differ, is_empty, shifted};

/// The variables of a spelled-out proof: a total for each class of the family's counts, and then those counts.
#[derive(Clone, Debug)]
pub struct Totals {
    /// The counts that each total adds up.
    pub classes: Vec<Vec<usize>>,
}

/// The moves that change the totals in one way.
#[derive(Clone, Debug)]
pub struct MoveGroup {
    /// What each of the moves subtracts from the family's counts.
    pub moves: Vec<Vec<i64>>,
    /// What they subtract from the totals, padded with zeros for the other variables.
    pub taken: Vec<i64>,
    /// When one of the moves can be made.
    pub legal: Formula,
}

impl Totals {
    /// Joins two heaps when `region` never tells one from the other. The heaps of a vector game stay apart.
    pub fn find(game: &Game, closed: &Family, region: &Formula, budget: &Budget) -> Option<Self> {
        let counts = closed.members().len();
        if !game.is_heap_game() {
            return game
                .token_places()
                .is_none()
                .then(|| Self { classes: (0..counts).map(|only| vec![only]).collect() });
        }
        let with_one_more = |heap| shifted(region, &(0..counts).map(|other| -i64::from(other == heap)).collect_vec());
        let beside = (0..counts).map(with_one_more).collect::<Option<Vec<_>>>()?;
        let mut classes: Vec<Vec<usize>> = Vec::new();
        'heaps: for heap in 0..counts {
            for class in &mut classes {
                if is_empty(&differ(&beside[heap], &beside[class[0]]), counts, budget)? {
                    class.push(heap);
                    continue 'heaps;
                }
            }
            classes.push(vec![heap]);
        }
        Some(Self { classes })
    }

    /// The number of the family's own variables.
    pub fn counts(&self) -> usize {
        self.classes.iter().map(Vec::len).sum()
    }

    /// Splits each total as `split` does its first count, and the counts not at all.
    pub fn split(&self, split: &Split) -> Split {
        let totals = self.classes.iter().map(|class| split.moduli[class[0]]);
        Split { moduli: totals.chain(std::iter::repeat_n(1, self.counts())).collect() }
    }

    /// A formula in the family's counts, as one in the totals: each heap is taken for the smallest of its class.
    pub fn count_together(&self, formula: &Formula) -> Formula {
        formula.map_atoms(|builder, atom| {
            let coefficients = self.classes.iter().map(|class| atom.form.coefficient(class[0]));
            builder.atom(Form::from_coefficients(coefficients), atom.test)
        })
    }

    /// A formula in the proof's variables, as one in the family's counts. No atom mixes totals with counts.
    pub fn expand(&self, formula: &Formula) -> Formula {
        formula.map_atoms(|builder, atom| {
            let coefficient =
                |count| atom.form.coefficient(self.class_of(count)) + atom.form.coefficient(self.classes.len() + count);
            builder.atom(Form::from_coefficients((0..self.counts()).map(coefficient)), atom.test)
        })
    }

    /// The moves, grouped by their effect, if each subtracts a fixed vector.
    pub fn steps(&self, game: &Game, closed: &Family) -> Option<Vec<MoveGroup>> {
        let mut groups: BTreeMap<_, Vec<Vec<i64>>> = BTreeMap::new();
        for vector in subtracted(game, closed)?.into_iter().unique() {
            let lowered = vector.iter().positions(|&entry| entry > 0).map(|count| self.class_of(count)).collect_vec();
            let totals = self.classes.iter().map(|class| class.iter().map(|&count| vector[count]).sum::<i64>());
            let taken = totals.chain(std::iter::repeat_n(0, self.counts())).collect_vec();
            groups.entry((lowered, std::cmp::Reverse(taken))).or_default().push(vector);
        }
        let step = |((_, taken), moves): ((_, std::cmp::Reverse<_>), Vec<_>)| MoveGroup {
            legal: self.legal(&moves),
            taken: taken.0,
            moves,
        };
        Some(groups.into_iter().map(step).collect())
    }

    /// Several moves share a step only in a heap game, where each needs one heap, and those heaps are of one class.
    fn legal(&self, moves: &[Vec<i64>]) -> Formula {
        let mut builder = Builder::default();
        let mut needs = Vec::new();
        for class in 0..self.classes.len() {
            let members = &self.classes[class];
            let lowered = members.iter().filter(|&&count| moves.iter().any(|vector| vector[count] > 0)).collect_vec();
            let Some(amount) = lowered.iter().flat_map(|&&count| moves.iter().map(move |vector| vector[count])).max()
            else {
                continue;
            };
            let form = if lowered.len() == members.len() {
                Form::variable(class)
            } else {
                Form::sum_of(lowered.into_iter().map(|count| self.classes.len() + count))
            };
            needs.push(builder.atom(form, Test::AtLeast(amount.into())));
        }
        let root = builder.and(needs);
        builder.finish(root)
    }

    fn class_of(&self, count: usize) -> usize {
        self.classes.iter().position(|class| class.contains(&count)).expect("every count is in a class")
    }
}

/// What each move subtracts from the counts, if that is fixed and the move is legal whenever no count becomes negative.
fn subtracted(game: &Game, closed: &Family) -> Option<Vec<Vec<i64>>> {
    match game.rules(closed) {
        Rules::Heap(rules) => {
            let sizes = closed.members();
            let of_move = |heap: u32, left: Vec<u32>| {
                let taken =
                    |&size: &u32| i64::from(size == heap) - left.iter().filter(|&&part| part == size).count() as i64;
                sizes.iter().map(taken).collect()
            };
            Some(
                sizes
                    .iter()
                    .flat_map(|&heap| rules.options(heap).into_iter().map(move |left| of_move(heap, left)))
                    .collect(),
            )
        }
        Rules::Vector(rules) => {
            let of_move = |rule: &Rule| {
                let taken = |entry| {
                    let before = Linear::variable(entry);
                    let taken = before.clone().plus_times(-1, rule.updates.get(&entry).unwrap_or(&before));
                    i64::try_from(&taken.constant).ok().filter(|_| taken.is_constant())
                };
                let is_plain = rule.parameters == 0 && rule.condition.is_none() && rules.domain.is_none();
                is_plain.then(|| (0..rules.variables).map(taken).collect())?
            };
            rules.moves.iter().map(of_move).collect()
        }
    }
}
