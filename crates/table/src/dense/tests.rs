//! The dense tabulator against a plain search that knows only the definition of each move.

use foldhash::HashMap;
use itertools::Itertools;
use nimstrata_core::game::{Convention, Graph, Kind, p_if};

use super::*;
use crate::Table;

/// Every option, found by trying every amount.
pub fn plain_options(moves: &[Move], position: &[u64]) -> Vec<Vec<u64>> {
    let minus = |vector: &[i64], times: i64| {
        let entries = position.iter().zip(vector).map(|(&value, entry)| u64::try_from(value as i64 - times * entry));
        entries.collect::<Result<Vec<_>, _>>().ok()
    };
    let options = moves.iter().flat_map(|each| match each {
        Move::Subtract(vector) => minus(vector, 1).into_iter().collect_vec(),
        Move::Multiple(vector) => (1..).map_while(|times| minus(vector, times)).collect(),
        Move::AnyFrom(entries) => (position.iter().enumerate())
            .map(|(entry, &value)| if entries.contains(&entry) { 0..=value } else { value..=value })
            .multi_cartesian_product()
            .filter(|option| option != position)
            .collect(),
        Move::Edge { from, to, weight } => (0..position[*weight] * u64::from(position[0] == *from as u64))
            .map(|left| [&[*to as u64], &position[1..*weight], &[left], &position[weight + 1..]].concat())
            .collect(),
    });
    options.collect()
}

pub fn plain_outcome(game: &Game, moves: &[Move], position: &[u64], known: &mut HashMap<Vec<u64>, Outcome>) -> Outcome {
    if let Some(&outcome) = known.get(position) {
        return outcome;
    }
    let options = plain_options(moves, position);
    let outcome = match options.len() {
        0 => game.convention().terminal(),
        _ => p_if(options.iter().all(|option| !plain_outcome(game, moves, option, known).is_p())),
    };
    known.insert(position.to_vec(), outcome);
    outcome
}

/// A small vector or graph game, and the family of all its variables.
pub fn random_game(seed: u64) -> (Game, Family) {
    let mut random = fastrand::Rng::with_seed(seed);
    let convention = if random.bool() { Convention::Normal } else { Convention::Misere };
    let members = random.usize(1..=4);
    let kind = if seed.is_multiple_of(3) {
        let mut edges = (0..4).array_combinations().map(|[a, b]| (a, b)).collect_vec();
        random.shuffle(&mut edges);
        Kind::Graph(Graph { vertices: 4, edges: edges[..members].to_vec() })
    } else {
        let least = if seed % 3 == 1 { 0 } else { -2 };
        let mut moves = Vec::new();
        while moves.len() < 1 + seed as usize % 4 {
            let vector = (0..members).map(|_| random.i64(least..=2)).collect_vec();
            if vector.iter().zip([1, 2, 1, 3]).map(|(entry, weight)| entry * weight).sum::<i64>() > 0 {
                moves.push(match random.u8(..3) {
                    0 => Move::Subtract(vector),
                    1 => Move::Multiple(vector),
                    _ => Move::AnyFrom(vector.iter().positions(|&entry| entry > 0).collect()),
                });
            }
        }
        Kind::Vector { heaps: members, moves }
    };
    (Game { name: format!("seed {seed}"), convention, kind }, Family::new(1..=members as u32))
}

fn assert_agrees(game: &Game, family: &Family, bound: Bound, side: u64) {
    let table = Table::build(game, family, bound, &Budget::unlimited()).unwrap();
    assert_eq!(Table::from_bytes(&table.to_bytes()).unwrap(), table);
    let closed = game.closure(family);
    let (moves, mut known) = (game.moves(&closed), HashMap::default());
    let token = game.token_places().map(|places| 0..=places as u64 - 1);
    let skipped = token.iter().len();
    for position in token.into_iter().chain(family.members().iter().map(|_| 0..=side)).multi_cartesian_product() {
        let values = &position[skipped..];
        let is_box = matches!(bound, Bound::Depth(_)) && !raises_an_entry(&moves);
        let depth = if is_box { *values.iter().max().unwrap() } else { values.iter().sum() };
        let wide = closed.members().iter().map(|&member| family.index_of(member).map_or(0, |index| values[index]));
        let wide = position[..skipped].iter().copied().chain(wide).collect_vec();
        let expected = (depth <= bound.limit()).then(|| plain_outcome(game, &moves, &wide, &mut known));
        assert_eq!(table.outcome(&position), expected, "{game:?}, {family:?}, {bound}, {position:?}");
    }
}

#[test]
fn random_games_agree_with_plain_search_and_cover_just_their_bound() {
    for seed in 0..240 {
        let (game, family) = random_game(seed);
        assert_agrees(&game, &family, Bound::Size(5), 6);
        assert_agrees(&game, &family, Bound::Depth(3), 4);
        assert_agrees(&game, &Family::new([family.largest()]), Bound::Size(7), 8);
    }
}

#[test]
fn layers_of_many_chunks_give_the_nim_sum() {
    let kind = Kind::Vector { heaps: 5, moves: (0..5).map(|heap| Move::AnyFrom(vec![heap])).collect() };
    let game = Game { name: "nim".into(), convention: Convention::Normal, kind };
    let table = Dense::within(&game, &Family::new(1..=5), Bound::Depth(11), &Budget::unlimited()).unwrap();
    for position in (0..5).map(|_| 0..=11).multi_cartesian_product() {
        let sum = position.iter().fold(0, |sum, heap| sum ^ heap);
        assert_eq!(table.outcome(&position), Some(p_if(sum == 0)));
    }
}

#[test]
fn a_small_size_in_many_variables_takes_only_its_own_room() {
    let graph = Graph { vertices: 12, edges: (0..12).array_combinations().map(|[a, b]| (a, b)).collect() };
    let game = Game { name: "K12".into(), convention: Convention::Misere, kind: Kind::Graph(graph) };
    let family = Family::new(1..=66);
    let table = Dense::within(&game, &family, Bound::Size(3), &Budget::unlimited()).unwrap();
    let positions = table.counts_by_size().unwrap().into_iter().map(|(positions, _)| positions / 12).collect_vec();
    assert_eq!(positions, [1, 66, 2211, 50116]);
    let (moves, mut known, mut random) = (game.moves(&family), HashMap::default(), fastrand::Rng::with_seed(1));
    for _ in 0..2000 {
        let mut position = vec![0; 67];
        position[0] = random.u64(7..12);
        (0..3).for_each(|_| position[random.usize(50..=66)] += 1);
        assert_eq!(table.outcome(&position), Some(plain_outcome(&game, &moves, &position, &mut known)));
    }
    assert_eq!(Dense::within(&game, &family, Bound::Depth(3), &Budget::unlimited()), Err(Stop::Memory));
}
