//! Heaps that can stand in for each other, counted together, and what each move does to those totals.

use std::collections::BTreeMap;

use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::{Builder, Form, Formula, Test};
use nimstrata_core::game::{Family, Game, Move, Split};

use super::logic::{differ, is_empty, shifted};

/// The variables of a spelled-out proof: a total for each class of the family's counts, and then those counts.
#[derive(Clone, Debug)]
pub struct Totals {
    /// The counts that each total adds up.
    pub classes: Vec<Vec<usize>>,
}

/// The moves that change the totals in one way.
#[derive(Clone, Debug)]
pub struct Step {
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

    /// The moves, grouped by their effect, unless one of them takes a free amount.
    pub fn steps(&self, game: &Game, closed: &Family) -> Option<Vec<Step>> {
        let mut groups: BTreeMap<_, Vec<Vec<i64>>> = BTreeMap::new();
        for each in game.moves(closed).into_iter().unique() {
            let Move::Subtract(vector) = each else { return None };
            let lowered = vector.iter().positions(|&entry| entry > 0).map(|count| self.class_of(count)).collect_vec();
            let totals = self.classes.iter().map(|class| class.iter().map(|&count| vector[count]).sum::<i64>());
            let taken = totals.chain(std::iter::repeat_n(0, self.counts())).collect_vec();
            groups.entry((lowered, std::cmp::Reverse(taken))).or_default().push(vector);
        }
        let step = |((_, taken), moves): ((_, std::cmp::Reverse<_>), Vec<_>)| Step {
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
