//! Features are coordinates: the fitter sees only columns, and the rules decide which.

use std::borrow::Cow;

use nimstrata_core::formula::{Form, Formula};
use nimstrata_core::game::Game;
use nimstrata_fit::{Options, Points};

/// A choice of columns for the positions of a game. By default they are its variables.
pub trait Features: Sync {
    /// Sets what the fitter looks for in these columns. The hints arrive in the game's variables.
    fn tune(&self, _options: &mut Options, _is_rerun: bool) {}

    /// The columns of `positions`, row for row.
    fn columns<'a>(&self, positions: &'a Points) -> Cow<'a, Points> {
        Cow::Borrowed(positions)
    }

    /// A description in these columns, restated in the game's variables.
    fn restate(&self, formula: Formula) -> Formula {
        formula
    }
}

/// The features to describe `game` in.
pub fn of(game: &Game) -> &'static dyn Features {
    match (game.is_heap_game(), game.token_places()) {
        (true, _) => &Counts,
        (false, Some(_)) => &Weights,
        (false, None) => &Variables,
    }
}

/// The variables as they are.
struct Variables;

impl Features for Variables {}

/// The number of heaps of each size. Equal heaps tend to cancel in pairs, so only parities are tried.
struct Counts;

impl Features for Counts {
    fn tune(&self, options: &mut Options, _is_rerun: bool) {
        (options.moduli, options.periods) = (vec![2], false);
    }
}

/// The weights of a graph, without the token: each of its places is fitted apart.
struct Weights;

impl Features for Weights {
    fn tune(&self, options: &mut Options, is_rerun: bool) {
        // A move lowers one weight freely, which ties weights by comparisons and seldom by sums.
        (options.moduli, options.slopes, options.periods) = (vec![2], is_rerun, false);
        options.hints = options.hints.iter().map(|hint| renumbered(hint, |variable| variable.checked_sub(1))).collect();
        options.hints.retain(|hint| !hint.terms().is_empty());
    }

    fn columns<'a>(&self, positions: &'a Points) -> Cow<'a, Points> {
        let mut weights = Points::new(positions.variables() - 1);
        (0..positions.len()).for_each(|row| weights.push(&positions.point(row)[1..], positions.is_p(row)));
        Cow::Owned(weights)
    }

    fn restate(&self, formula: Formula) -> Formula {
        formula.map_atoms(|builder, atom| builder.atom(renumbered(&atom.form, |column| Some(column + 1)), atom.test))
    }
}

fn renumbered(form: &Form, number: impl Fn(usize) -> Option<usize>) -> Form {
    Form::from_terms(form.terms().iter().filter_map(|&(variable, factor)| Some((number(variable)?, factor))))
}
