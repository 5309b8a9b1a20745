//! What PDDL files mean, the notes on untidy ones, and why others are refused.

use nimstrata_core::error::Explain;
use nimstrata_core::game::Game;
use nimstrata_notation::formula::samples::mutations;

use super::*;
use crate::import::GameFile;
use crate::import::written::tests::p_positions;

const TAKE: &str =
    "(:action take :parameters (?k) :precondition (and (> ?k 0) (<= ?k ?a)) :effect (assign ?a (- ?a ?k)))";

fn file(sections: &str) -> String {
    format!("(define (domain d) (:objects ?a ?b) {sections})")
}

fn game(sections: &str) -> Game {
    parse(&file(sections), "g").unwrap_or_else(|error| panic!("{sections}: {error}")).game
}

#[test]
fn a_file_means_what_the_rule_language_says() {
    let pddl = game(
        "(:constraint (and (>= ?a 0) (<= ?b 2))) (:tercondition (not (> ?a 1)))
         (:action one :parameters (?k) :precondition (and (> ?k 0) (%= ?k 2 ?b))
          :effect (and (decrease ?a ?k) (when (> ?k 2) (assign ?b 0)) (when (<= ?k 2) (assign ?b (+ 1 ?b)))))
         (:action two :precondition (imply (= ?b 2) (>= (* 2 ?a) (+ 3 3 3))) :effect (assign ?a (+ ?a (- 3))))",
    );
    let toml = "variables = 'a b'\ndomain = 'b <= 2'\nterminal = 'a <= 1'\n\
                [[move]]\nchoose = 'k'\nwhen = 'k > 2 and b < 2 and k + b even'\nset = { a = 'a - k', b = '0' }\n\
                [[move]]\nchoose = 'k'\nwhen = '0 < k <= 2 and b < 2 and k + b even'\nset = { a = 'a - k', b = 'b + 1' }\n\
                [[move]]\nwhen = 'b != 2 or a >= 5'\nset.a = 'a - 3'";
    assert_eq!(p_positions(&pddl, 30), p_positions(&Game::from_toml(toml).unwrap(), 30));
    assert_eq!(Game::from_toml(&pddl.to_toml()), Ok(pddl));
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let saved = "\u{FEFF}; a game (of one heap\r\n(DEFINE(Domain d)(:requirements :fluents)(:OBJECTS ?a ?b - int);)\r\n\
                 (:Action take\t:Effect(ASSIGN ?A(- ?a ?K)):parameters(?k):precondition(AND(> ?k 0.0)(<= ?k ?a))))\r\n";
    assert!(is_pddl(saved) && !is_pddl("0 1\n1 2"));
    assert_eq!(parse(saved, "g").unwrap().game, game(TAKE));
}

#[test]
fn names_that_formulas_cannot_spell_are_changed_with_a_note() {
    let text = "(define (:objects ?end ?heap-1 ?heap_1 ?2 ?n ?N) (:action a :effect (decrease ?N 1)))";
    let Setup { game, notes, .. } = parse(text, "g").unwrap();
    assert_eq!(game.variables(&game.default_family().unwrap()), ["end_", "heap_1", "heap_1_", "v2", "n", "N_"]);
    assert_eq!(notes[0], "`?end` is called `end_` in formulas");
    assert!(game.to_toml().contains("set = { N_ = \"N_ - 1\" }"));
    assert_eq!(Game::from_toml(&game.to_toml()), Ok(game));
}

#[test]
fn untidy_files_get_a_note_for_each_fault() {
    for (sections, expected) in [
        ("(:tercondition (= ?a 0))", None),
        ("(:tercondition (and (= ?a 0) (= ?b 0)))", Some("at a = 0, b = 1 there is no move")),
        ("(:tercondition (<= ?a 1))", Some("`:tercondition` holds, though an action applies")),
        ("(:tercondition (= ?a 0)) (:constraint (!= ?a 700))", Some("would leave `:constraint`")),
    ] {
        let notes = parse(&file(&format!("{sections} {TAKE}")), "g").unwrap().notes;
        assert!(
            notes.len() == expected.iter().len() && expected.is_none_or(|note| notes[0].contains(note)),
            "{notes:?}"
        );
    }
}

#[test]
fn malformed_files_are_refused_at_the_place() {
    let action = |fields: &str| file(&format!("(:action go {fields})"));
    for (text, place, cause) in [
        (file(&format!("(:constraint (and (> ?a 0)) {TAKE}")), "(", "never closed"),
        (file(TAKE) + ")", ")", "after the end"),
        (file(""), "define", "no `:action`"),
        (file(&format!("(:objects ?c) {TAKE}")), ":objects", "twice"),
        (
            file(&format!("(:tercondition (= ?a 0) (= ?b 0)) {TAKE}")),
            "(:tercondition (= ?a 0) (= ?b 0))",
            "takes 1 operand",
        ),
        (file("(:init (= ?a 3))"), ":init", "not a section"),
        (action(":effect (assign ?a ?k)"), "?k", "not a declared variable"),
        (action(":parameters (?a) :effect (assign ?a 0)"), "?a", "declared twice"),
        (action(":parameters (?k) :effect (assign ?k 0)"), "?k", "cannot be changed"),
        (action(":precondtion (> ?a 0) :effect (assign ?a 0)"), ":precondtion", "not a part of an action"),
        (action(":precondition (%= ?a ?b 0) :effect (assign ?a 0)"), "?b", "modulus"),
        (action(":effect (assign ?a (* ?a ?b))"), "(* ?a ?b)", "not linear"),
        (action(":effect (assign ?a (- ?a 1.5))"), "1.5", "whole number"),
        (
            action(":effect (and (decrease ?a 1) (when (> ?b 3) (decrease ?a 2)))"),
            "(decrease ?a 2)",
            "two different values",
        ),
        (action(":precondition (> ?a 0) :effect (assign ?a ?a)"), "go", "changes nothing"),
        ("(".repeat(100_000), "(", "limit of 256"),
    ] {
        let error = parse(&text, "g").unwrap_err();
        assert!(error.to_string().contains(cause), "{text}: {error}");
        assert_eq!(error.place().map(|at| &at.text[at.span.clone()]), Some(place), "{text}");
    }
}

#[test]
fn damaged_files_are_refused_or_read_back() {
    let text = file(&format!("(:constraint (<= ?b 8)) (:tercondition (%= ?a 3 ?b)) {TAKE}"));
    for setup in mutations(&[&text], 1500).filter_map(|text| parse(&text, "g").ok()) {
        assert_eq!(Game::from_toml(&setup.game.to_toml()), Ok(setup.game));
    }
}
