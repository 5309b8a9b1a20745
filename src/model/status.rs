//! How far a description can be trusted, and how many subfamilies have each status.

use dashu_int::UBig;
use serde::{Deserialize, Serialize};

/// How far a description can be trusted, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Not reached yet.
    Pending,
    /// No description matches the data.
    Failed,
    /// It matches all data, but has passed no test on held-out data.
    Unstable,
    /// It matches all data, and predicted held-out data that tests each of its conditions on both sides.
    Conjectured,
    /// The checker accepted a certificate that covers every position.
    Proved,
}

impl Status {
    /// Every status, from the most trusted to the least.
    pub(crate) const ALL: [Self; 5] = [Self::Proved, Self::Conjectured, Self::Unstable, Self::Failed, Self::Pending];

    /// Whether it is proved or conjectured.
    pub fn is_settled(self) -> bool {
        self >= Self::Conjectured
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Pending => "pending",
            Self::Failed => "failed",
            Self::Unstable => "unstable",
            Self::Conjectured => "conjectured",
            Self::Proved => "proved",
        })
    }
}

/// The number of subfamilies with each status.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    counts: [UBig; 5],
}

impl Tally {
    pub fn of(&self, status: Status) -> &UBig {
        &self.counts[status as usize]
    }

    pub fn add(&mut self, status: Status, count: UBig) {
        self.counts[status as usize] += count;
    }

    /// The statuses that occur, from the most trusted to the least, each with its count.
    pub fn present(&self) -> impl Iterator<Item = (Status, &UBig)> {
        Status::ALL.into_iter().map(|status| (status, self.of(status))).filter(|(_, count)| !count.is_zero())
    }

    pub fn total(&self) -> UBig {
        self.counts.iter().sum()
    }
}
