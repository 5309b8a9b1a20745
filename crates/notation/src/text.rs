//! Small pieces of text as people type them: dashes, blanks and whole numbers, and how messages quote them.

use std::ops::Range;

use itertools::Itertools;

/// Whether `character` is a hyphen, or a dash or minus sign pasted in its place.
pub fn is_minus(character: char) -> bool {
    matches!(character, '-' | '−' | '‐' | '‑' | '‒' | '–' | '—' | '－')
}

/// Whether `character` is white space or invisible.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{FEFF}' | '\u{200B}' | '\u{2060}')
}

/// The value of `3`, `+3`, `−3`, `3.0` or `3e2`, if it is a whole number that fits.
pub fn integer(text: &str) -> Option<i128> {
    if let Ok(plain) = text.parse() {
        return Some(plain);
    }
    let text = text.trim_matches(is_blank);
    let negative = text.strip_prefix(is_minus);
    let unsigned = negative.or(text.strip_prefix('+')).unwrap_or(text);
    let (mantissa, exponent) = match unsigned.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, exponent.parse::<u8>().ok()?),
        None => (unsigned, 0),
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    if whole.is_empty() || !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let scale = 10i128.checked_pow(u32::from(exponent).checked_sub(fraction.len().try_into().ok()?)?)?;
    let magnitude = format!("{whole}{fraction}").parse::<i128>().ok()?.checked_mul(scale)?;
    Some(if negative.is_some() { -magnitude } else { magnitude })
}

/// Where `part`, which must be a slice of `text`, lies in it.
pub fn span_of(part: &str, text: &str) -> Range<usize> {
    let start = part.as_ptr() as usize - text.as_ptr() as usize;
    start..start + part.len()
}

/// `a, b or c`, with the middle of a long list left out.
pub fn one_of(choices: &[impl AsRef<str>]) -> String {
    match choices {
        [] => "nothing".to_owned(),
        [only] => only.as_ref().to_owned(),
        [most @ .., last] => {
            let gap = if most.len() > 12 { ", …" } else { "" };
            format!("{}{gap} or {}", most.iter().take(12).map(AsRef::as_ref).join(", "), last.as_ref())
        }
    }
}

/// `text` on one line, with no control characters: safe inside a comment of any language.
pub fn one_line(text: &str) -> String {
    text.split(|character: char| character.is_control() || is_blank(character))
        .filter(|word| !word.is_empty())
        .join(" ")
}

/// The start of `text`, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    let start = one_line(&text.chars().take(40).collect::<String>());
    if text.chars().nth(40).is_some() { start + "…" } else { start }
}

/// The candidate that `typed` is most likely a misspelling of.
pub fn near_miss<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::damerau_levenshtein(&typed, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, candidate)| distance <= 1 + candidate.len() / 4)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_are_read_exactly() {
        for (text, value) in [(" 3.0 ", 3), ("+3", 3), ("−3.00", -3), ("1.5E+01", 15), ("3.", 3)] {
            assert_eq!(integer(text), Some(value), "{text}");
        }
        for text in ["", "-", "3.5", "1e-1", "1.25e1", "--3", "3 4", "1e99", ".0"] {
            assert_eq!(integer(text), None, "{text}");
        }
    }
}
