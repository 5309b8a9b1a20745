//! Notes on files whose `:tercondition` and `:constraint` do not fit their actions, and on how those are read.

use nimstrata_core::formula::Builder;
use nimstrata_core::game::{VectorRules, WrittenRules};
use nimstrata_table::VectorMoves;

use crate::import::written::{allowance, example, legality, show_point, small_positions};

/// A note for each way in which the rules are found to be untidy.
pub fn untidiness(rules: &WrittenRules, lowered: &VectorRules) -> Vec<String> {
    let WrittenRules { variables, domain, terminal, moves } = rules;
    let (budget, mut builder) = (allowance(), Builder::default());
    let stuck = VectorMoves::new(lowered, &budget).ok().and_then(|moves| {
        let has_no_move = |position: &Vec<u64>| moves.options(position.clone(), &budget).next().is_none();
        small_positions(rules).filter(has_no_move).find(|position| !terminal.holds(position))
    });

    let (inside, ended) = (builder.import(domain), builder.import(terminal));
    let (mut allowed, mut leaving) = (Vec::new(), Vec::new());
    for (written, rule) in moves.iter().zip(&lowered.moves) {
        let when = builder.import(&written.when);
        let illegal = legality(rule, &mut builder).map(|legal| builder.not(legal));
        allowed.push(when);
        leaving.extend(illegal.map(|illegal| builder.and([when, illegal])));
    }
    let (allowed, leaving, in_play) = (builder.or(allowed), builder.or(leaving), builder.not(ended));
    let unknowns = variables.len() + moves.iter().map(|written| written.choose.len()).max().unwrap_or(0);
    let [leaves, overrules] = [[inside, in_play, leaving], [inside, ended, allowed]].map(|all| {
        let root = builder.and(all);
        example(&builder.finish(root), unknowns).ok().flatten()
    });
    let notes = [
        (stuck, "there is no move, though `:tercondition` does not hold: the game ends there too"),
        (leaves, "an action would leave `:constraint` or go below 0: such a move is not legal"),
        (overrules, "`:tercondition` holds, though an action applies: the game ends there"),
    ];
    notes
        .into_iter()
        .filter_map(|(point, note)| Some(format!("at {} {note}", show_point(variables, &point?))))
        .collect()
}
