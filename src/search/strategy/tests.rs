//! Searches from the rules alone, and compares the theorems with plain search and with published results.

use itertools::Itertools;
use nimstrata_core::game::{Kind, Periodic, Split};
use nimstrata_notation::formula::{Outlined, ShowFormula};
use nimstrata_notation::game::PositionText;
use nimstrata_table::HeapSearch;

use super::*;
use crate::import::load_game;
use crate::model::{Reduction, Status};
use crate::search::{IfWrong, Tables};

fn topic(spec: &str, heaps: u32) -> Topic {
    let (game, family) = (load_game(spec, None).unwrap().game, Family::new(1..=heaps));
    Topic::Family { split: Split::by_parity(&game, &family), game, family }
}

/// The run after `tasks`, with the default effort.
fn worked(state: State, tasks: &[Task], max_size: Option<u64>) -> Arc<State> {
    let (budget, scopes) = (&Budget::unlimited(), &[state.frame.split.whole()]);
    let session = Session::new(state, None, &Tables::in_memory(), budget, &|_| {});
    let request = Request { scopes, max_size, ..session.request().unwrap() };
    session.work(Assignment { tasks, request, if_wrong: IfWrong::Replace }).unwrap();
    session.state()
}

fn beans_to(heap: u32, max_size: Option<u64>, start: Option<Arc<Proof>>) -> Arc<State> {
    worked(State::new(topic("beans", heap), start), &[Task::Prove, Task::Derive], max_size)
}

fn assert_agrees_with_search(theorem: &Theorem, largest_heap: u32) {
    let Kind::Heap(rules) = &theorem.game().kind else { panic!("not a heap game") };
    let mut search = HeapSearch::new(rules, theorem.game().convention());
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
    let reductions = &beans_to(4, None, None).frame.proof.reductions;
    for (from, to) in [(vec![1, 1], vec![]), (vec![3], vec![1]), (vec![4], vec![2])] {
        assert!(reductions.contains(&Reduction { from, to, proved_to: 4 }), "{reductions:?}");
    }
}

#[test]
fn climbs_past_the_last_table_that_closes_and_resumes_alike() {
    let run = beans_to(13, None, None);
    let (top, progress) = (run.covering_theorem().unwrap(), &run.frame.proof);
    assert_eq!(progress.rungs.iter().map(|rung| rung.heap).collect::<Vec<_>>(), [11, 13]);
    assert!(!top.formula().opposing_forms().is_empty());
    assert_agrees_with_search(top, 13);
    let like_five = progress.reductions.iter().find(|found| found.from == [7] && found.to == [5]);
    assert_eq!(like_five.map(|found| found.proved_to), Some(12));

    let resumed = beans_to(13, None, beans_to(11, None, None).proof.clone());
    assert_eq!(resumed.theorem().unwrap().formula(), top.formula());
}

#[test]
fn a_leap_ends_where_heaps_get_dearer_and_is_the_same_on_any_number_of_threads() {
    let start = beans_to(11, None, None).proof.clone();
    let state = State::new(topic("beans", 40), start.clone());
    let ((game, goal), budget) = (state.frame.rules().unwrap(), &Budget::unlimited());
    let session = Session::new(state.clone(), None, &Tables::in_memory(), budget, &|_| {});
    let assignment = Assignment { tasks: &[], request: session.request().unwrap(), if_wrong: IfWrong::Replace };
    let problem = Problem::new(&session, &state, goal, assignment);
    assert_eq!(leap::target(&problem).unwrap(), Some(Family::new(1..=16)));
    let [alone, together] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Leap.attempt(&problem)).unwrap().unwrap().proof.theorem
    });
    assert_eq!((alone.game(), alone.formula()), (game, together.formula()));
    assert_agrees_with_search(&alone, 16);
}

#[test]
fn too_little_data_ends_the_climb_with_the_reason() {
    let run = beans_to(12, Some(12), None);
    assert!(run.covering_theorem().is_none());
    assert!(run.frame.proof.stopped.as_ref().unwrap().contains("size 12"));
}

#[test]
fn completes_a_game_whose_heaps_repeat() {
    let topic = Topic::AllHeaps { game: load_game("0.123", None).unwrap().game };
    let run = worked(State::new(topic, None), &[Task::Prove], None);
    assert!(matches!(run.theorem().unwrap().periodic(), Some(Periodic { period: 5, .. })));
    assert_agrees_with_search(run.theorem().unwrap(), 30);
}

#[test]
fn heaps_that_the_quotient_explains_need_no_table() {
    let (state, tables, budget) = (State::new(topic("0.77", 96), None), &Tables::in_memory(), &Budget::unlimited());
    let ((game, goal), session) =
        (state.frame.rules().unwrap(), Session::new(state.clone(), None, tables, budget, &|_| {}));
    let assignment = Assignment { tasks: &[], request: session.request().unwrap(), if_wrong: IfWrong::Replace };
    let theorem =
        ClosedDiagram.attempt(&Problem::new(&session, &state, goal, assignment)).unwrap().unwrap().proof.theorem;
    let has_table = |heaps| tables.cached(game, &Family::new(1..=heaps), Bound::Depth(0), budget).is_some();
    assert_eq!((theorem.family(), (1..=96).filter(|&heaps| has_table(heaps)).max()), (goal, Some(36)));
    let table = Table::build(game, &Family::new(1..=50), Bound::Depth(0), budget).unwrap();
    for heaps in (0..50).array_combinations_with_replacement::<3>() {
        let position = (0..96).map(|heap| heaps.iter().filter(|&&own| own == heap).count() as u64).collect::<Vec<_>>();
        assert_eq!(Some(theorem.formula().holds(&position)), table.outcome(&position[..50]).map(|it| it.is_p()));
    }
}

#[test]
fn a_deeper_table_is_on_offer_only_when_the_work_would_pay_for_it() {
    let (state, budget) = (State::new(topic("beans", 14), None), &Budget::unlimited());
    let session = Session::new(state.clone(), None, &Tables::in_memory(), budget, &|_| {});
    let assignment = Assignment { tasks: &[], request: session.request().unwrap(), if_wrong: IfWrong::Replace };
    let problem = Problem::new(&session, &state, state.frame.rules().unwrap().1, assignment);
    let mut known = known::KnownOutcomes::at_first(&problem, problem.goal, budget).unwrap();
    let (depth, bytes) = (known.table.bound().limit(), known.table.bytes_held());
    assert_eq!([bytes, u64::MAX].map(|work| known.depth_for(work)), [None, Some(2 * depth)]);
    known.deepen_to(2 * depth, &problem, budget).unwrap();
    assert_eq!(known.depth_for(known.table.bytes_held()), None);
    let of_fixed_size = Problem { max_size: Some(40), ..problem };
    assert_eq!(known::KnownOutcomes::at_first(&of_fixed_size, problem.goal, budget).unwrap().depth_for(u64::MAX), None);
}

#[test]
fn a_conjecture_for_a_large_family_is_the_theorem() {
    let run = worked(State::new(topic("beans", 13), None), &[Task::Describe], None).discovery();
    let ((game, family), [finding]) = (run.rules().unwrap(), &run.findings[..]) else { panic!("it is in one piece") };
    assert_eq!(finding.status, Status::Conjectured);
    let verdict = Prover::new(game, family).attempt(finding.formula.as_ref().unwrap(), &Budget::unlimited());
    assert!(matches!(verdict, Verdict::Proved(_)));
}

#[test]
fn a_heap_that_is_like_a_smaller_one_keeps_the_region() {
    let below = beans_to(13, None, None);
    let top = beans_to(14, None, below.proof.clone());
    let (below, top) = (below.theorem().unwrap(), top.theorem().unwrap());
    assert_eq!(top.game().lift(top.formula(), top.family(), below.family()), *below.formula());
    assert!(top.formula().atoms().all(|atom| atom.form.coefficient(13) == atom.form.coefficient(11)));
    assert_agrees_with_search(top, 14);
}

#[test]
fn a_wrong_guess_is_repaired_and_proved() {
    let described = worked(State::new(topic("circular-nim:4,2", 4), None), &[Task::Describe], None);
    let (game, family) = described.frame.rules().unwrap();
    let formula = |text| game.parse_formula(family, text).ok();
    let (mut state, guess) = (State::clone(&described), described.discovery().findings.remove(0));
    state.apply(Update::Finding(Finding { formula: formula("x1 = x3 and x2 = x4 and x1 <= 20"), ..guess }));
    let budget = &Budget::unlimited();
    let session = Session::new(state.clone(), None, &Tables::in_memory(), budget, &|_| {});
    let assignment = Assignment { tasks: &[], request: session.request().unwrap(), if_wrong: IfWrong::Replace };
    let found = FitThenRepair.attempt(&Problem::new(&session, &state, family, assignment));
    assert_eq!(found.unwrap().unwrap().proof.theorem.formula().atom_count(), 2);
    assert_eq!(session.state().discovery().findings[0].formula, formula("x1 = x3 and x2 = x4"));
}

#[test]
fn the_prover_alone_finds_a_wrong_label_far_beyond_any_table() {
    let (theorem, budget) = (beans_to(4, None, None).theorem().unwrap().clone(), Budget::unlimited());
    let (game, family) = (theorem.game(), theorem.family());
    let truth = theorem.formula().show_inline(&game.variables(family));
    for far in [vec![100, 200, 300, 400], vec![101, 200, 300, 400]] {
        let there = format!("n1 = {} and n2 = 200 and n3 = 300 and n4 = 400", far[0]);
        let flipped = format!("(({truth}) and not ({there})) or (not ({truth}) and {there})");
        let (formula, prover) = (game.parse_formula(family, &flipped).unwrap(), Prover::new(game, family));
        let Verdict::Refuted(broken) = prover.attempt(&formula, &budget) else { panic!("it is false") };
        let errors = learning::likely_errors((game, family), &prover, &formula, &broken, &budget);
        assert_eq!(errors, [(far.clone(), theorem.formula().holds(&far))]);
    }
}
