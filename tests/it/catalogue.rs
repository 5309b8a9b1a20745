//! The built-in theorems, against published results and independent data.

use assert_cmd::cargo::cargo_bin_cmd;
use itertools::Itertools;

/// For each position, whether it is P, and the line that says so.
fn answers(arguments: &[&str], positions: &[String]) -> Vec<(bool, String)> {
    let output = cargo_bin_cmd!("nimstrata").arg("outcome").args(arguments).write_stdin(positions.join("\n")).unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert_eq!(text.lines().count(), positions.len());
    text.lines().map(|line| (line.starts_with('P'), line.to_owned())).collect()
}

fn assert_by_theorem(game: &str, positions: &[String], expected: &[bool]) {
    for ((is_p, line), expected) in answers(&[game], positions).into_iter().zip(expected) {
        assert!(is_p == *expected && line.contains("by the theorem"), "{line}");
    }
}

#[test]
fn theorems_agree_with_the_reference_positions() {
    let beans = ("beans", include_str!("../data/beans-positions.csv"), 26);
    let dawson = ("0.07", include_str!("../data/dawsons-kayles-positions.csv"), 33);
    for (game, data, largest) in [beans, dawson] {
        let heap = |part: &str| part.split('^').next().unwrap().parse::<u32>().unwrap();
        let rows = data.lines().skip(1).filter_map(|row| row.split_once(','));
        let covered = rows.filter(|(position, _)| position.split('.').all(|part| heap(part) <= largest));
        let (positions, expected): (Vec<_>, Vec<_>) =
            covered.map(|(at, outcome)| (at.to_owned(), outcome == "P")).unzip();
        assert!(positions.len() >= 400);
        assert_by_theorem(game, &positions, &expected);
    }
}

/// Whether Sibert and Conway list `heaps` as an exception to normal play in Kayles.
fn is_exception(heaps: &[u32]) -> bool {
    let count = |sizes: &[u32]| heaps.iter().filter(|heap| sizes.contains(heap)).count();
    let only = |sizes: &[u32]| count(sizes) == heaps.len();
    let even = |sizes: &[u32]| count(sizes) % 2 == 0;
    only(&[5, 4, 1]) && (even(&[5]) || !even(&[4, 1]))
        || only(&[17, 12, 9, 20, 4, 1]) && even(&[17, 12, 9])
        || only(&[9, 4, 1]) && !even(&[9]) && even(&[4, 1])
        || only(&[12, 4, 1]) && count(&[12]) == 1 && even(&[4, 1])
        || count(&[25]) == 1 && only(&[25, 17, 12, 9, 20, 4, 1]) && even(&[17, 12, 9]) && !even(&[20, 4, 1])
        || count(&[25]) == 1 && only(&[25, 9, 4, 1]) && !even(&[9]) && !even(&[4, 1])
}

#[test]
fn misere_kayles_is_the_solution_of_sibert_and_conway() {
    let sizes = [1, 2, 4, 5, 9, 12, 17, 20, 25, 32, 1000].into_iter();
    let all = (1..=6).flat_map(|heaps| sizes.clone().combinations_with_replacement(heaps)).collect_vec();
    let positions = all.iter().map(|heaps| heaps.iter().join(".")).collect_vec();
    let normal = answers(&["0.77", "--normal"], &positions);
    let expected = all.iter().zip(normal).map(|(heaps, (is_p, _))| is_p != is_exception(heaps)).collect_vec();
    assert_by_theorem("0.77", &positions, &expected);
}
