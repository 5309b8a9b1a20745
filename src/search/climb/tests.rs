//! Climbs from the rules alone, and compares the theorems with plain search and with published results.

use std::cell::RefCell;

use nimstrata_core::game::{Kind, Periodic};
use nimstrata_notation::formula::ShowFormula;
use nimstrata_notation::game::PositionText;
use nimstrata_table::Search;

use super::*;
use crate::import::load_game;
use crate::model::Reduction;

/// The summit, and every rung on the way to it.
fn climbed(game: &Game, closure: Option<&Family>, max_size: Option<u64>, start: Option<Proof>) -> (Summit, Vec<Proof>) {
    let rungs = RefCell::new(Vec::new());
    let on_rung = |proof: &Proof, _: &Rung| {
        rungs.borrow_mut().push(proof.clone());
        Ok(())
    };
    let (tables, budget) = (&Tables::in_memory(), &Budget::unlimited());
    let summit = climb(&Climb { game, closure, max_size, start, tables, budget, events: &|_| {}, on_rung: &on_rung });
    (summit.unwrap(), rungs.into_inner())
}

fn beans_to(heap: u32, max_size: Option<u64>, start: Option<Proof>) -> (Summit, Vec<Proof>) {
    climbed(&load_game("beans", None).unwrap().game, Some(&Family::new(1..=heap)), max_size, start)
}

fn assert_agrees_with_search(theorem: &Theorem, largest_heap: u32) {
    let Kind::Heap(rules) = &theorem.game().kind else { panic!("not a heap game") };
    let mut search = Search::new(rules, theorem.game().convention());
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        let heaps: Vec<u32> = (0..rng.usize(..4)).map(|_| rng.u32(1..=largest_heap)).collect();
        let mut position = vec![0u64; theorem.family().members().len()];
        for &heap in &heaps {
            position[theorem.periodic().map_or(heap.into(), |it| it.representative(heap.into())) as usize - 1] += 1;
        }
        let truth = search.outcome(&heaps, &Budget::unlimited()).unwrap();
        assert_eq!(theorem.formula().holds(&position), truth.is_p(), "at {heaps:?}");
    }
}

#[test]
fn finds_the_reductions_of_the_paper() {
    let reductions = beans_to(4, None, None).0.progress.reductions;
    for (from, to) in [(vec![1, 1], vec![]), (vec![3], vec![1]), (vec![4], vec![2])] {
        assert!(reductions.contains(&Reduction { from, to, proved_to: 4 }), "{reductions:?}");
    }
}

#[test]
fn climbs_past_the_last_table_that_closes_and_resumes_alike() {
    let (summit, rungs) = beans_to(13, None, None);
    let top = summit.top.unwrap().theorem;
    assert!(summit.complete);
    assert_eq!(rungs.iter().map(|rung| rung.theorem.family().largest()).collect::<Vec<_>>(), [11, 12, 13]);
    assert!(!top.formula().opposing_forms().is_empty());
    assert_agrees_with_search(&top, 13);
    let like_five = summit.progress.reductions.iter().find(|found| found.from == [7] && found.to == [5]);
    assert_eq!(like_five.map(|found| found.proved_to), Some(12));

    let resumed = beans_to(13, None, Some(rungs[1].clone())).0;
    assert_eq!(resumed.top.unwrap().theorem.formula(), top.formula());
}

#[test]
fn too_little_data_ends_the_climb_with_the_reason() {
    let (summit, _) = beans_to(12, Some(12), None);
    assert!(!summit.complete);
    assert!(summit.progress.stopped.unwrap().contains("size 12"));
}

#[test]
fn completes_a_game_whose_heaps_repeat() {
    let (summit, _) = climbed(&load_game("0.123", None).unwrap().game, None, None, None);
    let theorem = summit.top.unwrap().theorem;
    assert!(matches!(theorem.periodic(), Some(Periodic { period: 5, .. })));
    assert_agrees_with_search(&theorem, 30);
}

#[test]
fn a_conjecture_for_a_large_family_is_the_theorem() {
    let (game, family) = (&load_game("beans", None).unwrap().game, Family::new(1..=13));
    let (tables, budget, events, on_rung) =
        (&Tables::in_memory(), &Budget::unlimited(), &|_| {}, &|_: &_, _: &_| Ok(()));
    let climb = Climb { game, closure: None, max_size: None, start: None, tables, budget, events, on_rung };
    let (finding, stop) = conjecture(&climb, &family, nimstrata_core::game::Split::by_parity(game, &family).whole());
    assert_eq!((finding.status, stop), (crate::model::Status::Conjectured, None));
    let verdict = nimstrata_prove::Prover::new(game, &family).attempt(&finding.formula.unwrap(), budget);
    assert!(matches!(verdict, nimstrata_prove::Verdict::Proved(_)));
}

#[test]
fn a_heap_that_is_like_a_smaller_one_keeps_the_region() {
    let rungs = beans_to(14, None, None).1;
    let [.., below, top] = &rungs[..] else { panic!("too few rungs") };
    let (below, top) = (&below.theorem, &top.theorem);
    assert_eq!(top.game().lift(top.formula(), top.family(), below.family()), *below.formula());
    assert!(top.formula().atoms().all(|atom| atom.form.coefficient(13) == atom.form.coefficient(11)));
    assert_agrees_with_search(top, 14);
}

#[test]
fn the_prover_alone_finds_a_wrong_label_far_beyond_any_table() {
    let (theorem, budget) = (beans_to(4, None, None).0.top.unwrap().theorem, Budget::unlimited());
    let (game, family) = (theorem.game(), theorem.family());
    let truth = theorem.formula().show_inline(&game.variables(family));
    for far in [vec![100, 200, 300, 400], vec![101, 200, 300, 400]] {
        let there = format!("n1 = {} and n2 = 200 and n3 = 300 and n4 = 400", far[0]);
        let flipped = format!("(({truth}) and not ({there})) or (not ({truth}) and {there})");
        let (formula, prover) = (game.parse_formula(family, &flipped).unwrap(), Prover::new(game, family));
        let Verdict::Refuted(broken) = prover.attempt(&formula, &budget) else { panic!("it is false") };
        let errors = beyond::likely_errors((game, family), &prover, &formula, &broken, &budget);
        assert_eq!(errors, [(far.clone(), theorem.formula().holds(&far))]);
    }
}
