//! Amounts of time and memory, as people type them.

use std::time::Duration;

use nimstrata_core::error::{Explain, InputError};

/// Reads `90s`, `20m`, `1.5h`, `2d` or `1h30m`. A bare number counts seconds.
pub fn parse_duration(text: &str) -> Result<Duration, InputError> {
    // To humantime `M` is a month, and `.5h` lacks its 0.
    let plain = text.trim().to_lowercase();
    let time = match plain.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(&format!("0{plain}")).ok(),
    };
    let time = time.filter(|time| !time.is_zero());
    time.ok_or_else(|| InputError::new(format!("`{text}` is not a positive time such as 90s, 20m or 8h")))
}

/// Reads `500M`, `4G` or `1.5GiB` as a number of bytes. Each unit is 1,024 times the one before.
pub fn parse_memory(text: &str) -> Result<u64, InputError> {
    let plain = text.trim().to_lowercase();
    let (number, unit) = plain.split_at(plain.find(char::is_alphabetic).unwrap_or(plain.len()));
    let prefix = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(unit);
    let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix);
    let bytes = number.trim().parse::<f64>().ok().zip(power).map(|(number, power)| number * 1024f64.powi(power as i32));
    let bytes = bytes.filter(|bytes| (1024.0..u64::MAX as f64).contains(bytes)).map(|bytes| bytes as u64);
    bytes.ok_or_else(|| InputError::new(format!("`{text}` is not an amount of memory such as 500M or 4G")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_read_as_typed() {
        let times = [("90s", 90), ("20M", 1200), ("1.5h", 5400), ("1h 30m", 5400), ("7", 7), ("2 mins", 120)];
        for (text, seconds) in times.into_iter().chain([(".5m", 30), ("0.25 hr", 900), ("1.5 days", 129_600)]) {
            assert_eq!(parse_duration(text), Ok(Duration::from_secs(seconds)), "{text}");
        }
        for text in ["", "0s", "-5s", "soon", "s", "5x", "1h30", "1e400", "nan"] {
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
}
