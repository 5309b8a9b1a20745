//! Tests of notation and subfamilies. Game files and graphs are tested in `files`.

use fastrand::Rng;
use itertools::Itertools;
use nimstrata_core::formula::Formula;
use nimstrata_core::game::*;

use super::*;
use crate::formula::samples::{mutations, random_formula, variables};
use crate::formula::{ParseFormula, ShowFormula};
use crate::game::built_in;

fn game(spec: &str) -> Game {
    built_in(spec).unwrap_or_else(|error| panic!("{spec}: {error}")).game
}

#[test]
fn codes_of_one_game_are_equal() {
    for (spellings, name) in
        [(&["0.7[1]", ".71[11]", "0.7(1)"][..], "0.7[1]"), (&["0.070", "0.07[0]"], "0.07"), (&["0.3[13]"], "0.[31]")]
    {
        assert!(spellings.iter().all(|spelling| game(spelling).name() == name), "{name}");
    }
    assert!(game(" Beans").plays_like(&game("0.7[1]")));
    assert_eq!((game("beans").convention(), game("nim:3").convention()), (Convention::Misere, Convention::Normal));
}

#[test]
fn bad_games_name_their_cause() {
    for (spec, cause) in [
        ("0.78", "`8` is not an octal digit"),
        ("0.7[", "repeating tail"),
        ("2.7", "may not end"),
        ("77", "no point"),
        ("circular-nim:4,5", "from 1 to n"),
        ("slow-nim:200,100", "limit"),
        ("nim:99999", "limit"),
        ("graph:K99999999999999999999", "limit"),
        ("graph:C2", "too small"),
        ("graph:X5", "no graph"),
    ] {
        let error = built_in(spec).unwrap_err();
        assert!(error.to_string().contains(cause), "{spec}: {error}");
    }
    assert_eq!(built_in("baens").unwrap_err().help(), Some("did you mean `beans`?"));
    assert_eq!(built_in("k4").unwrap_err().help(), Some("did you mean `graph:K4`?"));
}

#[test]
fn families_are_read_as_typed() {
    let beans = game("beans");
    for (spellings, shown) in [
        (&["2.6.10", "10, 2,6", "{2 6 10 6}"][..], "2.6.10"),
        (&["1..8", "1-8", "1 – 8", "1…8", "5..8,1.2.3.4"], "1..8"),
        (&["1-6.9.10"], "1..6.9.10"),
        (&["1.."], "1.."),
    ] {
        for spelling in spellings {
            assert_eq!(beans.parse_family_choice(spelling).unwrap().to_string(), shown);
        }
    }
    for (text, cause) in [
        ("8..1", "descends"),
        ("1..1,024", "ambiguous"),
        ("0..3", "start at 1"),
        ("2^2", "without counts"),
        ("1..9999999999", "limit"),
        ("2 -3", "negative"),
        ("1-", "ends"),
        ("", "empty"),
    ] {
        assert!(beans.parse_family(text).unwrap_err().to_string().contains(cause), "{text}");
    }
    assert!(game("nim:3").parse_family("1..4").unwrap_err().to_string().contains("no heap 4"));
}

#[test]
fn positions_are_read_as_typed() {
    for (spec, spellings, shown) in [
        ("beans", &["2^2.6^2", "2 2 6 6", "6,2,6,2", "2².6^{2}", "(2.0, 2 + 6^2) ", "6^2.5^0.2^2"][..], "2^2.6^2"),
        ("beans", &["2^10.100.200", "2^10, 100,200"], "2^10.100.200"),
        ("beans", &["0", "0^3", "4^0"], "0"),
        ("beans", &["2^9223372036854775808.1-2"], "1.2^9223372036854775809"),
        ("nim:3", &["3,0,4", "(3.0; 0; 4)", "3 0 4"], "3,0,4"),
        ("graph:C3", &["3,1,4 at 2", "3 1 4@2"], "3,1,4 at 2"),
    ] {
        for spelling in spellings {
            let (family, position) = game(spec).parse_position(spelling).unwrap();
            assert_eq!(game(spec).show_position(&family, &position), shown);
        }
    }
    for (spec, text) in [
        ("beans", "2^"),
        ("beans", "2^-1"),
        ("beans", "2^1,000"),
        ("beans", "2^12,500"),
        ("beans", "2^1 000"),
        ("beans", "1.000"),
        ("nim:3", "1,000,5"),
        ("nim:3", "1.000 2 3"),
        ("beans", "2^9999999999999999999.2^9999999999999999999"),
        ("nim:3", "1,2"),
        ("nim:3", "1,,2,3"),
        ("nim:3", "1,2.5,3"),
        ("graph:C3", "1,1,1 at 3"),
    ] {
        assert!(game(spec).parse_position(text).is_err(), "{text}");
    }
}

#[test]
fn formulas_and_positions_move_between_families() {
    let (beans, from, to) = (game("beans"), Family::new([2, 6]), Family::new([1, 2, 3]));
    let formula = beans.parse_formula(&from, "n2 > n6 + 1").unwrap();
    assert_eq!(beans.lift(&formula, &from, &to), beans.parse_formula(&to, "n2 > 1").unwrap());
    assert_eq!((beans.embed(&from, &to, &[5, 0]), beans.embed(&from, &to, &[5, 1])), (Some(vec![0, 5, 0]), None));
    assert_eq!(
        beans.parse_formula(&from, "mult(7) = 0").unwrap_err().to_string(),
        "heap size 7 is not in the family 2.6"
    );
}

#[test]
fn a_subfamily_drops_what_it_decides() {
    let split = Split { moduli: vec![2; 4] };
    let text = "n1 + n2 odd and n1 >= 1 and n6 >= 0 and n1 != n2 and (n2 + n6 even or (n2 <= 0 or n12 = 1))";
    let formula = Formula::parse(text, &variables()).unwrap().within(&split, &split.parse_bits("10**").unwrap());
    assert_eq!(formula.show(&variables()), "n6 even or n2 = 0 or n12 = 1");
}

#[test]
fn specialising_keeps_the_meaning_in_the_subfamily() {
    let mut rng = Rng::with_seed(4);
    for round in 0..2000 {
        let split = Split { moduli: (0..4).map(|_| rng.u8(1..=4)).collect() };
        let residues = split.moduli.iter().map(|&modulus| (modulus > 1 && rng.u8(..4) > 0).then(|| rng.u8(..modulus)));
        let pattern = Pattern { residues: residues.collect() };
        assert_eq!(split.parse_bits(&split.show_bits(&pattern)), Ok(pattern.clone()));
        let formula = random_formula(&mut rng, 2 + round % 30);
        let special = formula.within(&split, &pattern);
        for _ in 0..30 {
            let value = |(&modulus, residue): (&u8, &Option<u8>)| {
                residue.map_or(rng.u8(..5), |residue| residue + modulus * rng.u8(..3))
            };
            let point = split.moduli.iter().zip(&pattern.residues).map(value).collect_vec();
            assert_eq!(special.holds(&point), formula.holds(&point), "{} at {point:?}", formula.show(&variables()));
        }
    }
}

#[test]
fn damaged_notation_is_refused_or_read_back() {
    let games = ["beans", "nim:3", "graph:C3"].map(game);
    for text in mutations(&["2^2.6^{10}", "1..3, 2", "3,1,4 at 2", "01*"], 8000) {
        for game in &games {
            if let Ok((family, position)) = game.parse_position(&text) {
                assert_eq!(game.parse_position(&game.show_position(&family, &position)), Ok((family, position)));
            }
            if let Ok(family) = game.parse_family_choice(&text) {
                assert_eq!(game.parse_family_choice(&family.to_string()), Ok(family));
            }
        }
        let _ = Split { moduli: vec![2, 3, 2] }.parse_bits(&text);
    }
    for spec in mutations(&["0.7[13]", "slow-nim:4,2", "graph:K2,5", "graph:0-1:4,1-2", "graph:DQc"], 5000) {
        if let Ok(setup) = built_in(&spec) {
            assert_eq!(built_in(setup.game.name()).map(|again| again.game), Ok(setup.game), "{spec}");
        }
    }
}

#[test]
fn the_subfamily_that_spells_all_is_not_the_whole() {
    let (split, pattern) = (Split { moduli: vec![22; 3] }, Pattern { residues: vec![Some(10), Some(21), Some(21)] });
    assert_eq!(split.parse_bits(&split.show_bits(&pattern)), Ok(pattern));
}
