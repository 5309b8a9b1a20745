//! Amounts of time and memory, and shards, as people type them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use nimstrata_core::error::{Explain, InputError};

const MOST_SHARDS: u32 = 100_000;

/// Reads `90s`, `20m`, `1.5h`, `2d` or `1h30m`. A bare number counts seconds.
pub fn parse_duration(text: &str) -> Result<Duration, InputError> {
    let seconds = sum_of_amounts(text, |unit| match unit {
        "ms" => Some(0.001),
        "" | "s" | "sec" | "secs" | "second" | "seconds" => Some(1.0),
        "m" | "min" | "mins" | "minute" | "minutes" => Some(60.0),
        "h" | "hr" | "hour" | "hours" => Some(3600.0),
        "d" | "day" | "days" => Some(86400.0),
        _ => None,
    });
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).filter(|time| !time.is_zero());
    time.ok_or_else(|| InputError::new(format!("`{text}` is not a positive time such as 90s, 20m or 8h")))
}

/// Reads `500M`, `4G` or `1.5GiB` as a number of bytes. Each unit is 1,024 times the one before.
pub fn parse_memory(text: &str) -> Result<u64, InputError> {
    let bytes = sum_of_amounts(text, |unit| {
        let prefix = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(unit);
        let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix)?;
        Some(1024f64.powi(power as i32))
    });
    let bytes = bytes.filter(|bytes| (1024.0..u64::MAX as f64).contains(bytes)).map(|bytes| bytes as u64);
    bytes.ok_or_else(|| InputError::new(format!("`{text}` is not an amount of memory such as 500M or 4G")))
}

/// Adds up numbers that are each followed by a unit, whose worth `scale` knows. Only a lone number may have none.
fn sum_of_amounts(text: &str, scale: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let text = text.trim().to_lowercase();
    let (mut rest, mut total) = (text.as_str(), None);
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(char::is_alphabetic).unwrap_or(rest.len()));
        let (unit, after) = after.split_at(after.find(|letter: char| !letter.is_alphabetic()).unwrap_or(after.len()));
        if (unit.is_empty() && total.is_some()) || number.contains('-') {
            return None;
        }
        *total.get_or_insert(0.0) += number.trim().parse::<f64>().ok()? * scale(unit)?;
        rest = after;
    }
    total
}

/// One of several processes that divide a job between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1 to `count`.
    pub number: u32,
    pub count: u32,
}

impl Shard {
    /// Whether the item with this index, from 0, is this shard's to do.
    pub fn owns(self, index: usize) -> bool {
        index % self.count as usize + 1 == self.number as usize
    }
}

impl FromStr for Shard {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let numbers =
            text.split_once('/').and_then(|(left, right)| left.trim().parse().ok().zip(right.trim().parse().ok()));
        match numbers {
            Some((number, count)) if (1..=count).contains(&number) && count <= MOST_SHARDS => {
                Ok(Self { number, count })
            }
            _ => Err(InputError::new(format!(
                "`{text}` is not a shard K/N, with K from 1 to N and N at most {MOST_SHARDS}"
            ))),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_read_as_typed() {
        for (text, seconds) in [("90s", 90), ("20M", 1200), ("1.5h", 5400), ("1h 30m", 5400), ("7", 7)] {
            assert_eq!(parse_duration(text), Ok(Duration::from_secs(seconds)), "{text}");
        }
        for text in ["", "0s", "-5s", "soon", "5x", "1h30", "1e400", "nan"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn memory_reads_as_typed() {
        assert_eq!(parse_memory("4G"), Ok(4 << 30));
        assert_eq!(parse_memory("1.5 MiB"), Ok(3 << 19));
        for text in ["", "4", "4X", "-1G", "99999999999T"] {
            assert!(parse_memory(text).is_err(), "{text}");
        }
    }

    #[test]
    fn shards_count_from_one_and_divide_the_items() {
        let shards = ["1/3", "2/3", "3/3"].map(|text| text.parse::<Shard>().unwrap());
        assert!((0..10).all(|index| shards.iter().filter(|shard| shard.owns(index)).count() == 1));
        assert!(["0/3", "4/3", "1/0", "1", "a/b"].iter().all(|text| text.parse::<Shard>().is_err()));
    }
}
