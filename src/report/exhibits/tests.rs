//! The exhibits against plain search.

use std::collections::HashMap;

use itertools::Itertools;
use nimstrata_core::formula::{Formula, Node};
use nimstrata_core::game::{Convention, p_if};
use nimstrata_notation::game::PositionText;

use super::*;
use crate::import::load_game;
use crate::model::{Evidence, Finding, ProofProgress, Status};

const BEANS_TO_4: &str = "(n1 + n3 even and n2 + n4 even and n2 + n4 >= 2) or (n1 + n3 odd and n2 + n4 = 0)";
const BEANS_TO_8: &str = "
    let C1 = n2 + n4 even and n1 + n3 even; let C2 = n2 + n4 odd and n1 + n3 odd; let C3 = n2 + n4 even and n1 + n3
    odd; let C4 = cases when n5 + n7 even then C1 else C3 end; let C5 = cases when n5 + n7 = 1 then C2 else C4 end;
    let C6 = n2 + n4 odd and n1 + n3 even; let C7 = cases when n5 + n7 even then C6 else C2 end; let C8 = cases
    when n5 + n7 = 1 then C6 when n5 + n7 = 2 then false else C7 end; let C9 = cases when n5 + n7 = 1 then C3 else
    C7 end; let C10 = cases when n6 even then C9 when n5 + n7 = 0 then C2 when n5 + n7 = 1 then C1 when n5 + n7 = 2
    then false else C4 end; let C11 = cases when n6 even then C5 when n5 + n7 = 0 then C3 else C8 end; cases when
    n8 = 0 then cases when n6 even then cases when n5 + n7 = 0 then cases when n2 + n4 = 0 then n1 + n3 odd else C1
    end else C5 end when n5 + n7 = 0 then cases when n2 + n4 = 0 then n1 + n3 even else C3 end else C8 end when n8
    = 1 then cases when n6 = 0 then cases when n5 + n7 = 0 then cases when n2 + n4 = 0 then n1 + n3 even else n2 +
    n4 != 1 and C6 end else C9 end else C10 end when n8 = 2 then cases when n6 = 0 then cases when n5 + n7 = 0 then
    n2 + n4 != 0 and C1 else C5 end else C11 end when n8 even then C11 else C10 end";
const SLOW_NIM_4_2: &str = "(x1 even and x2 even and x3 even and x4 even)
    or (x1 even and x2 odd and x3 odd and x4 odd and x1 < x2 and x1 < x3 and x1 < x4)
    or (x1 odd and x2 even and x3 odd and x4 odd and x2 < x1 and x2 < x3 and x2 < x4)
    or (x1 odd and x2 odd and x3 even and x4 odd and x3 < x1 and x3 < x2 and x3 < x4)
    or (x1 odd and x2 odd and x3 odd and x4 even and x4 < x1 and x4 < x2 and x4 < x3)";

fn subject(game: &str, convention: Convention, family: &str) -> (Game, Family) {
    let game = load_game(game, Some(convention)).unwrap().game;
    let family = game.parse_family(family).unwrap();
    (game, family)
}

fn argue((game, family): &(Game, Family), region: &str) -> Option<Argument> {
    let split = Split { moduli: vec![2; family.members().len()] };
    Argument::derive(
        game,
        family,
        &split,
        &game.parse_formula(family, region).unwrap(),
        &Budget::unlimited().with_work(ALLOWANCE),
    )
}

fn cube(variables: usize, side: u64) -> impl Iterator<Item = Vec<u64>> {
    (0..variables).map(|_| 0..side).multi_cartesian_product()
}

fn options(game: &Game, family: &Family, position: &[u64]) -> Vec<Vec<u64>> {
    nimstrata_table::options(game, family, position, usize::MAX, &Budget::unlimited()).unwrap()
}

/// Whether `position` is P.
fn searched(game: &Game, family: &Family, position: &[u64], known: &mut HashMap<Vec<u64>, bool>) -> bool {
    if !known.contains_key(position) {
        let options = options(game, family, position);
        let can_be_p = !options.is_empty() || game.convention.terminal().is_p();
        let is_p = can_be_p && !options.iter().any(|option| searched(game, family, option, known));
        known.insert(position.to_vec(), is_p);
    }
    known[position]
}

/// Follows the argument as a reader would at each small position, and compares each thing that it says with search.
fn follow(subject: &(Game, Family), argument: &Argument, positions: impl Iterator<Item = Vec<u64>>) {
    let (game, family) = subject;
    let mut known = HashMap::new();
    let mut is_p = |position: &[u64]| searched(game, family, position, &mut known);
    let with_totals = |position: &[u64]| {
        let totals = argument.totals.classes.iter().map(|class| class.iter().map(|&count| position[count]).sum());
        totals.chain(position.iter().copied()).collect_vec()
    };
    let case_of = |position: &[u64]| {
        let holds = |case: &Case| argument.split.contains(&case.pattern, &with_totals(position));
        argument.cases.iter().positions(holds).exactly_one().ok().unwrap()
    };
    for position in positions {
        let (case, values) = (&argument.cases[case_of(&position)], with_totals(&position));
        let play = |taken: &Vec<i64>| {
            position.iter().zip(taken).map(|(count, &less)| count.checked_sub_signed(less)).collect()
        };
        let results =
            |arrow: &Arrow| -> Vec<Vec<u64>> { argument.steps[arrow.step].moves.iter().filter_map(play).collect() };
        let options = options(game, family, &position).into_iter().sorted().dedup().collect_vec();
        assert_eq!(case.p_when.holds(&values), is_p(&position), "{position:?}");
        if is_p(&position) {
            assert_eq!(case.losses.iter().flat_map(results).sorted().dedup().collect_vec(), options, "{position:?}");
            for loss in case.losses.iter().filter(|loss| !results(loss).is_empty()) {
                assert!(!loss.condition.holds(&values), "{position:?}");
                assert!(results(loss).iter().all(|option| case_of(option) == loss.target && !is_p(option)));
            }
        } else if options.is_empty() {
            assert!(case.won_without_moving);
        } else {
            let win = case.wins.iter().find_or_last(|win| win.condition.holds(&values)).unwrap();
            assert!(!results(win).is_empty(), "no such move at {position:?}");
            assert!(results(win).iter().all(|option| case_of(option) == win.target && is_p(option)), "{position:?}");
        }
    }
}

#[test]
fn the_papers_family_has_its_four_cases() {
    let beans = subject("beans", Convention::Misere, "1..4");
    let argument = argue(&beans, BEANS_TO_4).unwrap();
    assert_eq!(argument.totals.classes, [[0, 2], [1, 3]]);
    assert_eq!(argument.cases.len(), 4);
    follow(&beans, &argument, cube(4, 5));
}

#[test]
fn the_cases_of_heaps_to_8_are_flat_and_agree_with_search() {
    let beans = subject("beans", Convention::Misere, "1..8");
    let argument = argue(&beans, BEANS_TO_8).unwrap();
    assert!(argument.cases.iter().all(|case| !case.p_when.nodes().iter().any(|node| matches!(node, Node::If(_)))));
    let size = |position: &Vec<u64>| position.iter().zip(1..).map(|(count, heap)| count * heap).sum::<u64>();
    follow(&beans, &argument, cube(8, 4).filter(|position| size(position) <= 30));
}

#[test]
fn arguments_in_normal_play_and_in_a_vector_game_agree_with_search() {
    let beans = subject("beans", Convention::Normal, "1..5");
    follow(&beans, &argue(&beans, "n1 + n3 + n5 even and n2 + n4 even").unwrap(), cube(5, 3));
    let slow_nim = subject("slow-nim:4,2", Convention::Normal, "1..4");
    follow(&slow_nim, &argue(&slow_nim, SLOW_NIM_4_2).unwrap(), cube(4, 6));
}

#[test]
fn a_false_region_has_no_argument() {
    let beans = subject("beans", Convention::Misere, "1..4");
    let wrong_far_away = format!("({BEANS_TO_4}) and n2 + n4 != 1000000");
    let wrong_when_empty = format!("{BEANS_TO_4} or n1 + n2 + n3 + n4 = 0");
    for region in [&wrong_far_away, &wrong_when_empty, "n1 + n3 even and n2 + n4 even", "false", "true"] {
        assert!(argue(&beans, region).is_none(), "{region}");
    }
}

#[test]
fn a_sample_holds_the_tables_outcomes_and_no_others() {
    let tables = [
        (subject("beans", Convention::Misere, "2.6.12"), Bound::Size(60), 14),
        (subject("beans", Convention::Misere, "1.2.11.12"), Bound::Depth(6), 9),
        (subject("wythoff", Convention::Normal, "1..2"), Bound::Depth(20), 25),
    ];
    for ((game, family), bound, side) in tables {
        let table = Table::build(&game, &family, bound, &Budget::unlimited()).unwrap();
        let sample = Sample::of_table(&table, table.costs().len()).unwrap();
        for position in cube(family.members().len(), side) {
            let signed = position.iter().map(|&count| count as i64).collect_vec();
            assert_eq!(sample.outcome(&signed), table.outcome(&position), "{position:?} to {bound}");
        }
    }
}

#[test]
fn a_sample_of_the_smallest_heaps_has_no_data_on_the_others() {
    let (game, family) = subject("0.77", Convention::Misere, "1..3");
    let table = Table::build(&game, &family, Bound::Depth(1), &Budget::unlimited()).unwrap();
    let sample = Sample::of_table(&table, 5).unwrap();
    assert_eq!(sample.source, "the table of every position, for heaps up to 3");
    for position in cube(5, 3) {
        let truth = table.outcome(&position[..3]).filter(|_| position[3..] == [0, 0]);
        assert_eq!(sample.outcome(&position.iter().map(|&count| count as i64).collect_vec()), truth, "{position:?}");
    }
}

#[test]
fn a_sample_of_rows_keeps_gaps_and_negative_values() {
    let rows = [([-3, 7], true), ([1000, 7], false), ([1001, 7], true), ([0, -2], false)];
    let sample = Sample::of_rows(rows.iter().map(|(row, is_p)| (&row[..], *is_p))).unwrap();
    for (row, is_p) in rows {
        assert_eq!(sample.outcome(&row), Some(p_if(is_p)));
    }
    assert_eq!([[-2, 7], [999, 7], [0, 0]].map(|row| sample.outcome(&row)), [None; 3]);
}

#[test]
fn one_description_gives_a_row_for_each_subfamily() {
    let (game, family) = subject("beans", Convention::Misere, "1..4");
    let (split, formula) = (Split { moduli: vec![2; 4] }, game.parse_formula(&family, BEANS_TO_4).unwrap());
    let finding = Finding {
        scope: split.whole(),
        status: Status::Proved,
        formula: Some(formula.clone()),
        evidence: Evidence::default(),
    };
    let discovery = Discovery {
        variables: game.variables(&family),
        subject: Some((game, family)),
        periodic: None,
        title: String::new(),
        split,
        findings: vec![finding],
        proof: ProofProgress::default(),
    };
    let rows = subfamilies::rows(&discovery);
    assert_eq!(rows.len(), 16);
    assert_eq!(rows[1].formula.as_deref(), Some(&Formula::constant(false)));
    for position in cube(4, 4) {
        let row = rows.iter().filter(|row| discovery.split.contains(&row.pattern, &position)).exactly_one().unwrap();
        assert_eq!(row.formula.as_ref().unwrap().holds(&position), formula.holds(&position));
    }
}

#[test]
fn the_line_of_play_is_legal_and_the_first_player_wins_it() {
    for (convention, parity) in [(Convention::Normal, 0), (Convention::Misere, 1)] {
        let (game, family) = subject("graph:C4", convention, "1..4");
        let line = winning_line(&game, &family, &Budget::unlimited()).unwrap();
        assert!(line.iter().tuple_windows().all(|(before, after)| options(&game, &family, before).contains(after)));
        assert_eq!(options(&game, &family, line.last().unwrap()).len(), 0);
        assert_eq!(line.len() % 2, parity);
    }
}
