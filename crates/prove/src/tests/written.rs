//! Games whose rules are formulas, judged by plain search.

use std::collections::HashMap;

use dashu_int::IBig;
use fastrand::Rng;
use itertools::Itertools;
use nimstrata_check::Proof;
use nimstrata_core::budget::Budget;
use nimstrata_core::formula::{Formula, Linear, Test};
use nimstrata_core::game::{Convention, Game, Kind, WrittenMove, WrittenRules};
use nimstrata_notation::formula::ParseFormula;

use super::Case;
use super::damage::damaged;
use crate::{Flaw, Prover, Verdict};

pub const CONVENTIONS: [Convention; 2] = [Convention::Normal, Convention::Misere];

/// Each move is `PARAMETERS | GUARD | x = VALUE, ...`. Names are single letters.
pub fn written(variables: &str, domain: &str, moves: &[&str], convention: Convention, region: &str) -> Case {
    let letters = |text: &str| text.trim().chars().map(String::from).collect_vec();
    let parse = |text: &str, names: &[String]| Formula::parse(text, names).unwrap();
    let names = letters(variables);
    let read = |text: &&str| {
        let (choose, when, set) = text.split('|').collect_tuple().unwrap();
        let all = [names.clone(), letters(choose), vec!["new".to_owned()]].concat();
        let update = |text: &str| {
            let (name, value) = text.split_once('=').unwrap();
            let equation = parse(&format!("new = {value}"), &all);
            let atom = equation.atoms().next().unwrap();
            let (Test::Equals(target), sign) = (atom.test, atom.form.coefficient(all.len() - 1)) else {
                panic!("{text}")
            };
            let value = Linear::variable(all.len() - 1).plus_times(-sign, &Linear::from(&atom.form).plus(-target));
            (variables.find(name.trim()).unwrap(), value)
        };
        WrittenMove { choose: letters(choose), when: parse(when, &all), set: set.split(',').map(update).collect() }
    };
    let (domain, formula, moves) = (parse(domain, &names), parse(region, &names), moves.iter().map(read).collect());
    let rules = WrittenRules { variables: names, domain, terminal: Formula::constant(false), moves };
    let game = Game { name: region.to_owned(), convention, kind: Kind::Written(rules) };
    Case { family: game.default_family().unwrap(), game, formula }
}

/// The options of `position`, by trying every parameter up to the largest entry.
pub fn options(case: &Case, position: &[u64]) -> Vec<Vec<u64>> {
    let Kind::Written(rules) = &case.game.kind else { panic!("not written") };
    let (largest, mut options) = (*position.iter().max().unwrap(), Vec::new());
    for WrittenMove { choose, when, set } in &rules.moves {
        // A second parameter stays below 6.
        for amounts in [largest, 5].iter().take(choose.len()).map(|&most| 0..=most).multi_cartesian_product() {
            let point = [position, &amounts].concat();
            if when.holds(&point) {
                let point = point.into_iter().map(IBig::from).collect_vec();
                let entry = |entry| u64::try_from(Linear::variable(entry).substitute(set).value(&point)).ok();
                options.extend((0..position.len()).map(entry).collect::<Option<Vec<_>>>());
            }
        }
    }
    options.retain(|option| rules.domain.holds(option));
    options
}

fn flaw(case: &Case, position: &[u64]) -> Option<Flaw> {
    let (options, is_p) = (options(case, position), case.formula.holds(position));
    match options.iter().find(|option| case.formula.holds(option)) {
        None if options.is_empty() => (is_p != case.game.convention.terminal().is_p()).then_some(Flaw::Terminal),
        Some(option) => is_p.then(|| Flaw::MoveToP(option.clone())),
        None => (!is_p).then_some(Flaw::NoMoveToP),
    }
}

/// A game on `x` and a small `y`, with the region that its first rows suggest.
pub fn random_game(random: &mut Rng) -> Option<Case> {
    const LENGTH: u64 = 72;
    let rows = random.u64(..4);
    let mut guard = |name: &str| match (random.u8(..6), random.u8(1..5), random.u8(2..7)) {
        (0, ..) => format!("{name} >= 1"),
        (1, residue, _) => format!("{name} >= 1 and {name} = {} mod 2", residue % 2),
        (2, _, most) => format!("1 <= {name} <= {most}"),
        (3, least, most) => format!("({name} = {least} or {name} = {most})"),
        (4, least, _) => format!("{name} = {least} and x + y != 1 mod 3"),
        (_, least, most) => format!("{least} <= {name} <= {most} + y"),
    };
    let moves = [
        format!("k | {} | x = x - k", guard("k")),
        format!("k | {} | y = y - k", guard("k")),
        format!("kl | {} and l >= 1 and k <= 2 l + 1 | x = x - k, y = y - l", guard("k")),
        "k | x = 3 k and k >= 1 and y >= 1 | x = k, y = 0".to_owned(),
        " | x >= 3 | x = x - 3".to_owned(),
    ];
    let moves = moves.iter().map(String::as_str).filter(|_| random.u8(..5) < 3).collect_vec();
    let (domain, convention) =
        (format!("y <= {rows} and x + y != {}", random.u8(..12)), CONVENTIONS[random.usize(..2)]);
    let mut case = written("xy", &domain, &moves, convention, "true");
    let (mut is_p, mut terms) = (HashMap::<_, bool>::new(), vec!["false".to_owned()]);
    for y in 0..=rows {
        for x in 0..LENGTH {
            let options = options(&case, &[x, y]);
            let loses = options.iter().all(|option| !is_p[option]);
            is_p.insert(vec![x, y], if options.is_empty() { convention.terminal().is_p() } else { loses });
        }
        let row = |x: u64| is_p[&vec![x, y]];
        let repeats = |&(start, period): &(u64, u64)| (start..LENGTH - period).all(|x| row(x) == row(x + period));
        let (start, period) = (0..LENGTH / 3).cartesian_product(1..LENGTH / 3).find(repeats)?;
        terms.extend((0..start + period).filter(|&x| row(x)).map(|x| match (x < start, period) {
            (true, _) => format!("(y = {y} and x = {x})"),
            (_, 1) => format!("(y = {y} and x >= {x})"),
            _ => format!("(y = {y} and x >= {x} and x = {} mod {period})", x % period),
        }));
    }
    case.game.name = format!("{moves:?} {domain} {convention:?}: {}", terms.join(" or "));
    case.formula = Formula::parse(&terms.join(" or "), &case.game.variables(&case.family)).unwrap();
    Some(case)
}

#[test]
fn random_rules_are_proved_and_altered_claims_are_refuted() {
    let (mut random, mut proved, mut refuted) = (Rng::with_seed(11), 0, 0);
    for _ in 0..120 {
        let Some(mut case) = random_game(&mut random) else { continue };
        let (truth, prover) = (case.formula.clone(), Prover::new(&case.game, &case.family));
        let domain = case.game.domain(&case.family).unwrap();
        for round in 0..if truth.atoms().count() > 0 { 4 } else { 1 } {
            case.formula = if round == 0 { truth.clone() } else { damaged(&truth, 2, &mut random) };
            let name = case.game.name();
            match case.attempt() {
                Verdict::Proved(_) => {
                    case.theorem();
                    let all = (0..40).cartesian_product(0..4).map(|(x, y)| [x, y]).filter(|each| domain.holds(each));
                    assert!(all.into_iter().all(|each| case.formula.holds(&each) == truth.holds(&each)), "{name}");
                    proved += 1;
                }
                Verdict::Refuted(positions) => {
                    for position in positions.iter().take(4) {
                        let said = prover.explain(&case.formula, position, &Budget::unlimited());
                        let kinds = [said, flaw(&case, position)].map(|flaw| flaw.as_ref().map(std::mem::discriminant));
                        assert!(
                            domain.holds(position) && kinds[0].is_some() && kinds[0] == kinds[1],
                            "{name} {position:?}"
                        );
                    }
                    refuted += 1;
                }
                Verdict::Undecided(reason) => panic!("{name}: {reason}"),
            }
        }
    }
    assert!(proved > 100 && refuted > 150, "{proved} proved, {refuted} refuted");
}

/// Nim on two heaps and a third of at most `small` beans, where a move takes at most `most`.
pub fn slow_nim(most: u64, small: u64) -> Case {
    let moves = ["x", "y", "z"].map(|heap| format!("k | 1 <= k <= {most} | {heap} = {heap} - k"));
    let modulus = most + 1;
    let classes = (0..=small).cartesian_product(0..modulus).filter(|(z, x)| x ^ (z % modulus) < modulus);
    let term = |(z, x)| format!("(z = {z} and x = {x} mod {modulus} and y = {} mod {modulus})", x ^ (z % modulus));
    let moves = moves.each_ref().map(String::as_str);
    written("xyz", &format!("z <= {small}"), &moves, Convention::Normal, &classes.map(term).join(" or "))
}

pub fn known_games() -> Vec<Case> {
    let normal = |variables, domain, moves, region| written(variables, domain, moves, Convention::Normal, region);
    let chomp = ["k | 1 <= k < a and b <= k | a = k", "k | 1 <= k < a and b > k | a = k, b = k", "k | k < b | b = k"];
    let delete = ["k | k < a | a = k, b = a - 1 - k", "k | k < b | a = k, b = b - 1 - k"];
    let multiples = ["k | k >= 1 | a = a - 5 k", "k | k >= 1 | a = a - k, b = b - 7 k"];
    let slanted = [
        "k | k odd | a = a - k",
        "k | k >= 1 and k even | b = b - k",
        "kl | 1 <= l <= k < 5 + 2 l or 1 <= k <= l < 5 + 2 k | a = a - k, b = b - l",
    ];
    let take = ["k | 1 <= k <= 1000000 | a = a - k"];
    vec![
        normal("ab", "a >= b and a >= 1", &chomp, "a = b + 1"),
        normal("ab", "true", &delete, "a even and b even"),
        normal("ab", "b <= 6", &multiples, "a <= 4"),
        normal("a", "true", &take, "a = 0 mod 1000001"),
        written("a", "true", &take, Convention::Misere, "a = 1 mod 1000001"),
        written("ab", "true", &multiples[..1], Convention::Misere, "5 <= a <= 9"),
        normal(
            "ab",
            "true",
            &["k | k >= 1 | a = a - 2 k", "k | k >= 1 | b = b - 3 k"],
            "0 <= 3 a - 2 b + 4 and 3 a - 2 b <= 3 and (a even and 3 a <= 2 b or a odd and 3 a - 3 <= 2 b) and (a odd and 2 b <= 3 a + 1 or a even)",
        ),
        normal("ab", "true", &["k | k >= 1 and a - k >= b + k | a = a - k, b = b + k"], "a <= b + 1"),
        normal("ab", "true", &slanted, "8 a = b - 1 or (a even and b = 0) or (a odd and 8 a = b)"),
        slow_nim(4, 3),
    ]
}

#[test]
fn known_games_are_proved() {
    for case in known_games() {
        case.theorem();
    }
}

#[test]
fn a_long_period_takes_lemmas_in_proportion_to_its_length() {
    let (amounts, period, mut is_p) = ([7, 19, 26], 301, Vec::<bool>::new());
    for heap in 0..period {
        is_p.push(amounts.iter().all(|&taken| taken > heap || !is_p[heap - taken]));
    }
    let region = is_p.iter().positions(|&is_p| is_p).map(|heap| format!("a = {heap} mod {period}")).join(" or ");
    let case = written("a", "true", &["k | k = 7 or k = 19 or k = 26 | a = a - k"], Convention::Normal, &region);
    case.theorem();
    let Proof::Clauses { clauses, .. } = &case.certificate().proofs[0] else { panic!("not by clauses") };
    assert!(clauses.len() < 10 * period, "{}", clauses.len());
}
