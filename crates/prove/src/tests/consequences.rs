//! Periodic theorems, and what follows from a theorem.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;
use nimstrata_check::heaps::last_heap_needed;
use nimstrata_check::{Claim, Corollary, check};
use nimstrata_core::budget::Budget;
use nimstrata_core::game::{Convention, HeapRules, Pattern, Periodic, Split};
use nimstrata_notation::game::PositionText;

use super::Case;
use super::known::{BEANS, BEANS_TO_12, beans};
use crate::{Prover, Verdict, agreement, find_point, reduction};

#[test]
fn later_heaps_have_the_options_of_earlier_ones() {
    let mut random = Rng::with_seed(6);
    for _ in 0..150 {
        let mut digits = |most: usize| (0..random.usize(..most)).map(|_| random.u8(..8)).collect_vec();
        let rules = HeapRules::Octal { digits: [vec![0], digits(4)].concat(), tail: digits(4) };
        let periodic = Periodic { start: random.u32(1..6), period: random.u32(1..4) };
        let class = |heap: u32| periodic.representative(heap.into());
        let kind = |heap: u32| {
            let options =
                rules.options(heap).into_iter().map(|left| left.into_iter().map(class).sorted().collect_vec());
            (class(heap), options.collect::<BTreeSet<_>>())
        };
        let last = last_heap_needed(&rules, periodic) as u32;
        let known: BTreeSet<_> = (1..=last).map(kind).collect();
        assert!((last..last + 12).all(|heap| known.contains(&kind(heap))), "{rules:?} {periodic:?}");
    }
}

#[test]
fn a_periodic_region_is_proved_for_all_heaps_or_refuted_by_a_large_one() {
    let (budget, periodic) = (Budget::unlimited(), Periodic { start: 1, period: 2 });
    let normal = Case::new("beans", Some(Convention::Normal), "1..2", "n1 even and n2 even");
    let Verdict::Proved(certificate) = Prover::periodic(&normal.game, periodic).attempt(&normal.formula, &budget)
    else {
        panic!("not proved")
    };
    assert!(check(&normal.game, &certificate, &budget).unwrap().covers(&normal.game.parse_family("999").unwrap()));

    // True for heaps up to 4, and no further.
    let misere = Case::new("beans", None, "1..2", "(n1 even and n2 even and n2 >= 2) or (n1 odd and n2 = 0)");
    assert!(matches!(Prover::periodic(&misere.game, periodic).attempt(&misere.formula, &budget), Verdict::Refuted(_)));
}

#[test]
fn a_claim_about_one_subfamily_is_decided_against_the_closure() {
    let (theorem, budget) = (beans(BEANS).theorem(), Budget::unlimited());
    let claim = |formula: &str| {
        let Case { family, formula, .. } = Case::new("beans", None, "2.4", formula);
        let patterns = vec![Pattern { residues: vec![Some(0); 2] }];
        Claim { family, split: Split { moduli: vec![2; 2] }, patterns, formula }
    };
    let (right, wrong) = (claim("n2 + n4 >= 1"), claim("n2 >= 1"));
    let Verdict::Proved(corollary) = agreement(&theorem, &right, &budget) else { panic!("not proved") };
    let corollary = Corollary::from_text(&corollary.to_text()).unwrap();
    assert_eq!(theorem.check_corollary(&right, &corollary, &budget).unwrap().statement(), &right);
    assert!(theorem.check_corollary(&wrong, &corollary, &budget).is_err());
    assert!(matches!(agreement(&theorem, &wrong, &budget), Verdict::Refuted(positions) if positions[0] == [0, 2]));
}

#[test]
fn reductions_hold_only_as_far_as_they_are_true() {
    let (theorem, budget) = (Case::new("beans", None, "1..12", BEANS_TO_12).theorem(), Budget::unlimited());
    let pairs: [(&[u32], &[u32], u32); 4] = [(&[1, 1], &[], 12), (&[3], &[1], 12), (&[4], &[2], 12), (&[8], &[6], 0)];
    for (from, to, up_to) in pairs {
        let Verdict::Proved(proof) = reduction(&theorem, from, to, up_to, &budget) else { panic!("{from:?}") };
        assert_eq!(
            theorem.check_reduction(&super::reduction_proof(from, to, up_to, &proof), &budget).map(drop),
            Ok(())
        );
        assert!(theorem.check_reduction(&super::reduction_proof(&[8], &[6], 12, &proof), &budget).is_err());
    }
    assert!(matches!(reduction(&theorem, &[8], &[6], 12, &budget), Verdict::Refuted(_)));
}

#[test]
fn heaps_are_counted_alike_only_if_no_form_tells_them_apart() {
    let theorem = Case::new("beans", None, "1..12", BEANS_TO_12).theorem();
    assert!(theorem.counts_alike(&[3], &[1]));
    assert!(theorem.counts_alike(&[4, 6], &[6, 2]));
    // The first is a true reduction, but one that needs a proof. The last two heaps are outside the theorem.
    let others: [(&[u32], &[u32]); 4] = [(&[1, 1], &[]), (&[8], &[6]), (&[2, 2], &[2]), (&[13], &[13])];
    for (from, to) in others {
        assert!(!theorem.counts_alike(from, to), "{from:?}");
    }
}

#[test]
fn points_are_integers() {
    let search = |formula: &str| find_point(&beans(formula).formula, 4, &Budget::unlimited());
    assert_eq!(search("3 n1 = 5 n2 + 1"), Ok(Some(vec![2, 1, 0, 0])));
    assert_eq!(search("n1 = 2 n2 and n1 = 2 n3 + 1"), Ok(None));
}
