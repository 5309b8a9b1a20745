//! Finds the best literals to add to a term. One histogram of a column scores all its thresholds at once.

use nimstrata_core::budget::Stop;

use super::literal::{Literal, RankTest, Row};
use super::measure::{ATOM_COST, Column};
use super::term::TermSearch;

/// What makes a literal good.
#[derive(Clone, Copy, PartialEq)]
pub enum Criterion {
    Information,
    Roots,
    /// Keep every wanted point, and drop many unwanted ones.
    KeepAll,
    /// Drop every unwanted point, and keep many wanted ones.
    DropAll,
}

impl TermSearch<'_> {
    /// The best literals of the best `count` columns, best first. Each keeps a wanted point and drops a leak.
    pub fn ranked(
        &self,
        wanted: &[Row],
        leaks: &[Row],
        criterion: Criterion,
        count: usize,
    ) -> Result<Vec<Literal>, Stop> {
        self.budget.spend((self.columns.len() * (wanted.len() + leaks.len() + 200) / 70) as u64)?;
        let all = [wanted.len() as u32, leaks.len() as u32];
        let mut best: Vec<(f32, Literal)> = Vec::with_capacity(count + 1);
        let mut bins: Vec<[u32; 2]> = Vec::new();
        for (index, column) in self.columns.iter().enumerate() {
            bins.clear();
            bins.resize(column.values.len(), [0; 2]);
            for (side, rows) in [wanted, leaks].into_iter().enumerate() {
                rows.iter().for_each(|&row| bins[usize::from(column.ranks[row as usize])][side] += 1);
            }
            let mut bar = if best.len() == count { best[count - 1].0 } else { 0.0 };
            let mut champion = None;
            each_split(column, &bins, all, |relation, rank, kept| {
                let gain = criterion.gain(all, kept);
                if criterion.worth(gain, column.cost) > bar {
                    let literal = Literal::new(self.columns, index, relation, rank);
                    if criterion.worth(gain, literal.cost) > bar {
                        (bar, champion) = (criterion.worth(gain, literal.cost), Some(literal));
                    }
                }
            });
            if let Some(literal) = champion {
                best.insert(best.partition_point(|(worth, _)| *worth >= bar), (bar, literal));
                best.truncate(count);
            }
        }
        Ok(best.into_iter().map(|(_, literal)| literal).collect())
    }
}

/// Offers each literal that could be the best of its column, with the wanted and unwanted points that it keeps.
fn each_split(column: &Column, bins: &[[u32; 2]], all: [u32; 2], mut offer: impl FnMut(RankTest, usize, [u32; 2])) {
    let rest = |part: [u32; 2]| [all[0] - part[0], all[1] - part[1]];
    let is_ordered = column.measure.modulus.is_none();
    let mut below = [0; 2];
    let mut previous: Option<usize> = None;
    for (rank, &bin) in bins.iter().enumerate().filter(|(_, bin)| **bin != [0; 2]) {
        if let Some(previous) = previous.filter(|_| is_ordered) {
            let cut = column.natural_cut.clamp(previous + 1, rank);
            if bins[previous][0] > 0 && bin[1] > 0 {
                offer(RankTest::Below, cut, below);
            }
            if bins[previous][1] > 0 && bin[0] > 0 {
                offer(RankTest::AtLeast, cut, rest(below));
            }
        }
        below = [below[0] + bin[0], below[1] + bin[1]];
        // At either end of an ordered column an inequality says the same.
        if !is_ordered || previous.is_some() && below != all {
            if bin[0] > 0 && bin[1] < all[1] {
                offer(RankTest::Equal, rank, bin);
            }
            if bin[0] == 0 && all[0] > 0 || !is_ordered && bin[0] < all[0] && bin[1] > 0 {
                offer(RankTest::Unequal, rank, rest(bin));
            }
        }
        previous = Some(rank);
    }
}

impl Criterion {
    /// The progress from `all` to `kept`, each a count of wanted and of unwanted points. It is positive if the
    /// literal is of any use.
    fn gain(self, all: [u32; 2], kept: [u32; 2]) -> f32 {
        let ([wanted, leaks], [still_wanted, still_leaks]) =
            (all.map(|count| count as f32), kept.map(|count| count as f32));
        match self {
            Self::KeepAll if kept[0] == all[0] => leaks - still_leaks,
            Self::DropAll if kept[1] == 0 => still_wanted,
            Self::KeepAll | Self::DropAll => 0.0,
            Self::Roots => {
                (still_wanted.sqrt() - still_leaks.sqrt() - wanted.sqrt() + leaks.sqrt()).max(1e-6 * still_wanted)
            }
            Self::Information => {
                // A rational stand-in for the logarithm, which is quicker and the same on every platform.
                let ratio = (still_wanted * (wanted + leaks) / (wanted * (still_wanted + still_leaks))).sqrt();
                still_wanted * ((ratio - 1.0) / (ratio + 1.0)).max(1e-6)
            }
        }
    }

    fn worth(self, gain: f32, cost: u32) -> f32 {
        if self == Self::DropAll { gain - cost as f32 / 512.0 } else { gain / (cost + ATOM_COST) as f32 }
    }
}
