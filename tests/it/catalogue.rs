//! The built-in theorems, against published results and independent data.

use itertools::Itertools;

use crate::desk::Desk;

/// For each position, whether it is P, and the line that says so.
fn answers(arguments: &[&str], positions: &[String]) -> Vec<(bool, String)> {
    let output = Desk::new().feed(&format!("outcome {}", arguments.join(" ")), positions.join("\n"));
    assert_eq!(output.code, Some(0), "{}", output.err);
    let text = output.out;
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
    let beans = ("beans", include_str!("../../crates/table/data/beans-positions.csv"));
    let dawson = ("0.07", include_str!("../../crates/table/data/dawsons-kayles-positions.csv"));
    for (game, data) in [beans, dawson] {
        let rows = data.lines().skip(1).filter_map(|row| row.split_once(','));
        let (positions, expected): (Vec<_>, Vec<_>) = rows.map(|(at, outcome)| (at.to_owned(), outcome == "P")).unzip();
        assert!(positions.len() >= 400);
        assert_by_theorem(game, &positions, &expected);
    }
}

/// Every way to write `beans` as a sum of heaps of at most `largest`, each appended to `position`.
fn partitions(beans: u32, largest: u32, position: &str, all: &mut Vec<String>) {
    if beans == 0 {
        all.push(position.to_owned());
    }
    for heap in 1..=largest.min(beans) {
        partitions(beans - heap, heap, &format!("{position} {heap}"), all);
    }
}

#[test]
fn the_theorems_on_beans_give_the_reference_count_of_p_positions() {
    let mut positions = Vec::new();
    partitions(44, 44, "", &mut positions);
    let answers = answers(&["beans"], &positions);
    assert!(answers.iter().all(|(_, line)| line.contains("by the theorem")));
    let row = format!("44,{},{}", positions.len(), answers.iter().filter(|(is_p, _)| *is_p).count());
    assert!(include_str!("../data/beans-counts.csv").lines().contains(row.as_str()), "{row}");
}

#[test]
fn the_theorem_on_all_of_beans_agrees_with_a_table_on_large_heaps() {
    let mut random = fastrand::Rng::with_seed(1);
    // Exceptions to normal play have few odd heaps, and few kinds of even ones.
    let mut position = || {
        let (large, small, odd) = (random.u32(33..=64), 2 * random.u32(1..=9), 2 * random.u32(0..=6) + 1);
        format!("{large} {small}^{} 6^{} {odd}^{}", random.u32(..=48 / small), random.u32(..2), random.u32(..2))
    };
    let positions = std::iter::repeat_with(&mut position).take(3000).collect_vec();
    let is_p = |arguments| answers(arguments, &positions).into_iter().map(|(is_p, _)| is_p).collect_vec();
    let (expected, normal) = (is_p(&["beans", "--no-catalogue"]), is_p(&["beans", "--normal"]));
    assert!(expected.iter().zip(normal).filter(|&(&misere, normal)| misere != normal).count() > 50);
    assert_by_theorem("beans", &positions, &expected);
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
