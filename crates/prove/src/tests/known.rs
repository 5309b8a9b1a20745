//! Published results are proved, and claims that are wrong only far away are refuted.

use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::game::Convention;

use super::Case;
use crate::{Flaw, Prover, Undecided, Verdict};

/// Li and Chen's theorem on the bean game with heaps up to 4.
pub const BEANS: &str = "(n1 + n3 even and n2 + n4 even and n2 + n4 >= 2) or (n1 + n3 odd and n2 + n4 = 0)";

/// A region with two true linear forms, as the climb found it.
pub const BEANS_TO_12: &str = include_str!("beans-to-12.txt");

pub fn beans(formula: &str) -> Case {
    Case::new("beans", None, "1..4", formula)
}

/// The claim under every rotation and reflection of `heaps` heaps in a ring, which it calls A, B and so on.
pub fn around(heaps: usize, claim: &str) -> String {
    let turned = (0..heaps).cartesian_product([1, heaps - 1]).map(|(first, step)| {
        let name = |letter: char| format!("x{}", (first + step * (letter as usize - 'A' as usize)) % heaps + 1);
        claim.chars().map(|each| if each.is_uppercase() { name(each) } else { each.to_string() }).join("")
    });
    turned.map(|claim| format!("({claim})")).join(" or ")
}

/// On an even cycle, an even number of edges comes before the first of least weight, in both directions.
pub fn even_cycle(edges: usize) -> String {
    let one_way = |order: Vec<usize>| {
        let first_least = |place: usize| {
            let others = (0..edges).filter(|&other| other != place);
            others
                .map(|other| format!("w{} {} w{}", order[place], if other < place { "<" } else { "<=" }, order[other]))
                .join(" and ")
        };
        (0..edges).step_by(2).map(first_least).join(" or ")
    };
    let case = |at: usize| {
        let forwards = (0..edges).map(|step| (at + step) % edges + 1).collect_vec();
        let backwards = forwards.iter().rev().copied().collect();
        format!("(at = {at} and ({}) and ({}))", one_way(forwards), one_way(backwards))
    };
    (0..edges).map(case).join(" or ")
}

#[test]
fn heap_games_are_proved() {
    beans(BEANS).theorem();
    let odd = (1..=12).step_by(2).map(|heap| format!("n{heap}")).join(" + ");
    let even = (2..=12).step_by(2).map(|heap| format!("n{heap}")).join(" + ");
    Case::new("beans", Some(Convention::Normal), "1..12", &format!("{odd} even and {even} even")).theorem();
}

#[test]
fn circular_nim_is_proved() {
    let five_two = "A >= B and A >= C and A >= D and A + B = C + D and B = E";
    Case::new("circular-nim:4,2", None, "", "x1 = x3 and x2 = x4").theorem();
    Case::new("circular-nim:5,2", None, "", &around(5, five_two)).theorem();
    Case::new("circular-nim:5,3", None, "", &around(5, "A = 0 and B = E and B = C + D")).theorem();
    Case::new("circular-nim:6,3", None, "", "x1 + x2 = x4 + x5 and x2 + x3 = x5 + x6").theorem();
}

#[test]
fn even_cycles_are_proved() {
    for edges in [4, 6, 8] {
        Case::new(&format!("graph:C{edges}"), None, "", &even_cycle(edges)).theorem();
    }
}

#[test]
fn slow_nim_and_misere_nim_are_proved() {
    Case::new("slow-nim:3,2", None, "", "x1 + x2 even and x2 + x3 even").theorem();
    Case::new("nim:2", Some(Convention::Misere), "", "x1 + x2 = 1 or (x1 = x2 and x1 >= 2)").theorem();
}

const FAR_AWAY: [&str; 8] = [
    "n2 > 1000000",
    "3 n2 - 7 n4 = 123456789",
    "n2 = 7000 mod 7919",
    "n2 + 5 n4 = 7000 mod 7919 and n1 > 1000000",
    "n1 + n2 + n3 + n4 = 0",
    "n2 >= 9223372036854775807",
    "n2 - n4 = 9223372036854775806",
    "9223372036854775807 n2 - 9223372036854775806 n4 = 5",
];

#[test]
fn claims_that_are_wrong_only_far_away_are_refuted_with_a_position() {
    for place in FAR_AWAY {
        let case = beans(&format!("(({BEANS}) and not ({place})) or (not ({BEANS}) and ({place}))"));
        let Verdict::Refuted(positions) = case.attempt() else { panic!("{place}: {:?}", case.attempt()) };
        assert!(positions.iter().all(|position| case.breaks(position)), "{place}");
    }
}

#[test]
fn true_claims_with_far_constants_are_proved() {
    for place in FAR_AWAY {
        beans(&format!("(({BEANS}) and not ({place})) or (({BEANS}) and ({place}))")).theorem();
    }
}

#[test]
fn a_claim_that_is_wrong_only_past_64_bits_is_undecided() {
    let case = beans(&format!("({BEANS}) or n2 > 100000000000000000000000"));
    assert_eq!(case.attempt(), Verdict::Undecided(Undecided::FarCounterexample));
}

#[test]
fn a_far_flaw_among_moves_by_any_amount_is_found_and_explained() {
    let case = Case::new("nim:2", None, "", "x1 = x2 and x1 != 4000000000000000000");
    let Verdict::Refuted(positions) = case.attempt() else { panic!("not refuted") };
    assert_eq!(positions[0], [4_000_000_000_000_000_000; 2]);
    let flaw = Prover::new(&case.game, &case.family).explain(&case.formula, &positions[0], &Budget::unlimited());
    assert_eq!(flaw, Some(Flaw::NoMoveToP));
}

#[test]
fn a_huge_graph_stops_with_the_allowance_of_work() {
    let case = Case::new("graph:C1024", None, "", "w1 >= 1");
    let verdict = Prover::new(&case.game, &case.family).attempt(&case.formula, &Budget::unlimited().with_work(1 << 20));
    assert_eq!(verdict, Verdict::Undecided(Undecided::Stopped(nimstrata_core::budget::Stop::Work)));
}
