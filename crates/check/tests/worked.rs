//! The certificate in the manual is accepted, and each part of it is needed.

use nimstrata_check::{Certificate, Rejection, check};
use nimstrata_core::budget::Budget;
use nimstrata_core::game::{Convention, Game, Kind, Move};

fn verdict(old: &str, new: &str) -> Result<(), Rejection> {
    let page =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/worked-certificate.md")).unwrap();
    let text = page.split("```").nth(1).unwrap().trim_start_matches("json");
    assert!(text.contains(old), "{old}");
    let kind = Kind::Vector { heaps: 1, moves: vec![Move::AnyFrom(vec![0])] };
    let nim = Game::new("nim".to_owned(), kind, Some(Convention::Normal));
    check(&nim, &Certificate::from_text(&text.replace(old, new)).unwrap(), &Budget::unlimited()).map(drop)
}

#[test]
fn the_worked_certificate_is_accepted_as_it_stands_and_not_otherwise() {
    assert_eq!(verdict("", ""), Ok(()));
    assert_eq!(verdict("\"weights\": [1]", "\"weights\": [0]"), Err(Rejection::MayNotEnd));
    assert_eq!(verdict("0:1 1:1 2:1", "0:1 1:1"), Err(Rejection::NotAbsurd));
    assert_eq!(verdict("[\"0:1\"]", "[\"1\"]"), Err(Rejection::NoContradiction));
    assert_eq!(verdict("1]], 0]}", "1]], 1]}"), Err(Rejection::NotAbsurd));
}
