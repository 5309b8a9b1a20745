//! What one cell of a table or an edge list looks like.

use nimstrata_notation::text::{integer, is_blank, is_minus};

/// What R, pandas and databases write where there is no value.
const MISSING: [&str; 7] = ["na", "n/a", "<na>", "nan", "null", "none", "\\n"];
/// From here on, a 64-bit float no longer holds every whole number.
const EXACT_FLOATS: u128 = 1 << 53;

/// The kind of a cell's text, and its value if it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// Nothing, a word such as `NA`, or a spreadsheet's error.
    Missing,
    Integer(i64),
    /// A whole number past 64 bits.
    Huge,
    /// A whole number that has been through a float, or a spreadsheet's display, with too few digits for it.
    Rounded,
    /// Digits in groups of three, such as `1,234`: a whole number or a fraction, depending on who wrote it.
    Grouped,
    /// `P` or `N`, as whether it is P.
    Letter(bool),
    Truth(bool),
    Other,
}

impl Cell {
    pub fn parse(text: &str) -> Self {
        if let Ok(plain) = text.parse() {
            return Self::Integer(plain);
        }
        let text = text.trim_matches(|sign| is_blank(sign) || sign == '"' || sign == '\'');
        let is = |words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
        match text {
            _ if is(&["p", "p-position"]) => Self::Letter(true),
            _ if is(&["n", "n-position"]) => Self::Letter(false),
            _ if is(&["true", "false"]) => Self::Truth(text.len() == "true".len()),
            _ if text.is_empty() || is(&MISSING) || is_spreadsheet_error(text) => Self::Missing,
            _ if text.ends_with(',') => Self::Other,
            _ => match integer(&text.replacen(',', ".", 1)) {
                Some(number) if is_rounded(text, number) => Self::Rounded,
                Some(number) => number.try_into().map_or(Self::Huge, Self::Integer),
                None if text.bytes().all(|byte| byte.is_ascii_digit()) => Self::Huge,
                None if is_grouped(text) => Self::Grouped,
                None => Self::Other,
            },
        }
    }

    /// Whether the cell says P, if it is a label.
    pub fn label(self) -> Option<bool> {
        match self {
            Self::Letter(is_p) | Self::Truth(is_p) => Some(is_p),
            Self::Integer(number @ (0 | 1)) => Some(number == 1),
            _ => None,
        }
    }

    /// Whether it is a label other than 0 and 1.
    pub fn is_label_word(self) -> bool {
        matches!(self, Self::Letter(_) | Self::Truth(_))
    }

    pub fn is_whole(self) -> bool {
        matches!(self, Self::Integer(_) | Self::Huge | Self::Rounded)
    }
}

/// Whether `text` is like `#REF!`, `#DIV/0!`, `#NAME?` or `#N/A` in any language, or the `####` of a narrow column.
pub fn is_spreadsheet_error(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|name| {
        let is_capitals = !name.contains(|sign: char| sign.is_lowercase() || is_blank(sign));
        is_capitals && name.ends_with(['!', '?'])
            || ["N/A", "NV", "N/D"].contains(&name)
            || name.starts_with("###") && name.bytes().all(|byte| byte == b'#')
    })
}

/// Whether `text` ends as `1.000` and `1,000` do, which are one or a thousand.
pub fn has_three_zeros(text: &str) -> bool {
    matches!(text.as_bytes(), [.., b'.' | b',', b'0', b'0', b'0'])
}

/// Whether a column with this name may only number the rows.
pub fn names_an_index(header: &str) -> bool {
    let name = header.to_lowercase().replace(['_', ' ', '.'], "");
    ["#", "id", "idx", "index", "level0", "no", "rowid", "rowname", "rownames", "rownumber"].contains(&name.as_str())
}

/// A spreadsheet saves a long number as it shows it: `1.23457E+11`.
fn is_rounded(text: &str, number: i128) -> bool {
    let is_float = text.contains(['.', ',', 'e', 'E']);
    let is_shortened =
        text.split_once("E+").is_some_and(|(digits, _)| (6..=7).contains(&digits.replace('-', "").len()));
    is_float && number.unsigned_abs() >= EXACT_FLOATS || is_shortened && number.unsigned_abs() >= 10u128.pow(11)
}

fn is_grouped(text: &str) -> bool {
    let mut groups = text.trim_start_matches(is_minus).split(|sign| is_blank(sign) || ".,'’".contains(sign));
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0'))
        && groups.all(|group| group.len() == 3 && is_digits(group))
}
