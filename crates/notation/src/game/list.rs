//! The lists that families and heap positions share: numbers, ranges and powers, with any usual separator.

use std::ops::Range;

use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};

use super::notation::MAX_COUNT;
use crate::text::{excerpt, is_blank, is_minus, span_of};

const SEPARATORS: [char; 7] = ['.', ',', ';', '+', '·', '⋅', '•'];
const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// `6`, `6^2`, `1..8` or `1..`.
pub struct Item {
    pub first: u64,
    /// Equal to `first` for a single number, and `None` for a range with no end.
    pub last: Option<u64>,
    pub count: Option<u64>,
    pub span: Range<usize>,
}

/// The items of `text`, of which there is at least one. `what` names the list in messages.
pub fn items(text: &str, what: &'static str) -> Result<Vec<Item>, InputError> {
    refuse_thousands(text)?;
    let mut reader = Reader { text, rest: text.trim_matches(is_blank), what };
    let brackets = [('(', ')'), ('[', ']'), ('{', '}')];
    if let Some(inner) = brackets.iter().find_map(|&(open, close)| reader.rest.strip_prefix(open)?.strip_suffix(close))
    {
        reader.rest = inner;
    }
    let mut items = vec![reader.item()?];
    while !reader.skip_blanks().is_empty() {
        reader.rest = reader.rest.strip_prefix(SEPARATORS).unwrap_or(reader.rest);
        items.push(reader.item()?);
    }
    Ok(items)
}

/// Refuses `1,000` and `2^1,500`, which are one number to some people and two to others.
///
/// `1,500` and `2^1.500` are left alone: they are the usual ways to write two heaps.
pub fn refuse_thousands(text: &str) -> Result<(), InputError> {
    let numbers = text.split(|sign: char| !sign.is_ascii_digit()).filter(|digits| !digits.is_empty());
    for (first, second) in numbers.map(|digits| span_of(digits, text)).tuple_windows() {
        let is_grouped = first.len() <= 3 && second.len() == 3 && !text[first.clone()].starts_with('0');
        let is_count = text[..first.start].trim_end_matches(is_blank).ends_with('^');
        let mark = text[first.end..second.start].chars().exactly_one().ok();
        let may_part_heaps = !text[second.clone()].starts_with('0') && (!is_count || matches!(mark, Some('.' | ' ')));
        if is_grouped && !may_part_heaps && mark.is_some_and(|mark| is_blank(mark) || ",.".contains(mark)) {
            let (a, b) = (&text[first.clone()], &text[second.clone()]);
            return Err(InputError::new(format!(
                "this is ambiguous: it may be the number {a}{b}, or {a} and then {b}"
            ))
            .at(text, first.start..second.end)
            .with_help("write a number with digits only, and put a comma and a space between two numbers"));
        }
    }
    Ok(())
}

/// Whether two commas have nothing between them.
pub fn has_gap(text: &str) -> bool {
    text.replace(is_blank, "").contains(",,")
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
    what: &'static str,
}

impl<'a> Reader<'a> {
    fn item(&mut self) -> Result<Item, InputError> {
        self.skip_blanks();
        let start = self.offset();
        let first = self.number()?;
        let (mut last, mut count) = (Some(first), None);
        if let Some(rest) = self.after_range_sign() {
            let open_ended = rest.is_empty() && !self.rest.trim_start_matches(is_blank).starts_with(is_minus);
            self.rest = rest;
            last = if open_ended { None } else { Some(self.number()?) };
        } else {
            count = self.count()?;
        }
        let span = start..self.offset();
        match last {
            Some(last) if last < first => Err(InputError::new(format!("the range {first}..{last} descends"))
                .at(self.text, span)
                .with_help(format!("write {last}..{first}"))),
            _ => Ok(Item { first, last, count, span }),
        }
    }

    /// What follows `..` or a dash, if one comes next. The dash of `2 -3` is a minus sign.
    fn after_range_sign(&self) -> Option<&'a str> {
        let ahead = self.rest.trim_start_matches(is_blank);
        let dash = ahead.strip_prefix(is_minus).filter(|rest| ahead == self.rest || rest.starts_with(is_blank));
        let dots = ["...", "..=", "..", "…"].iter().find_map(|sign| ahead.strip_prefix(sign));
        dots.or(dash).map(|rest| rest.trim_start_matches(is_blank))
    }

    /// `^2`, `^{2}` or `²`, if one comes next.
    fn count(&mut self) -> Result<Option<u64>, InputError> {
        if self.rest.starts_with(SUPERSCRIPTS) {
            return self
                .digits(|typed| (0..).zip(SUPERSCRIPTS).find(|&(_, sign)| sign == typed).map(|(digit, _)| digit))
                .map(Some);
        }
        let Some(rest) = self.rest.trim_start_matches(is_blank).strip_prefix('^') else { return Ok(None) };
        let rest = rest.trim_start_matches(is_blank);
        self.rest = rest.strip_prefix('{').unwrap_or(rest);
        let count = self.number()?;
        if rest.starts_with('{') {
            self.rest = self.rest.strip_prefix('}').ok_or_else(|| self.unexpected("`}`"))?;
        }
        Ok(Some(count))
    }

    fn number(&mut self) -> Result<u64, InputError> {
        self.digits(|typed| typed.to_digit(10))
    }

    fn digits(&mut self, digit: fn(char) -> Option<u32>) -> Result<u64, InputError> {
        let start = self.offset();
        let (digits, rest) =
            self.rest.split_at(self.rest.find(|typed| digit(typed).is_none()).unwrap_or(self.rest.len()));
        if digits.is_empty() {
            return Err(self.unexpected("a number"));
        }
        self.rest = rest;
        let mut digits = digits.chars().filter_map(digit);
        let number = digits.try_fold(0u64, |number, digit| number.checked_mul(10)?.checked_add(digit.into()));
        number.filter(|&number| number <= MAX_COUNT).ok_or_else(|| {
            InputError::new("this number is larger than the limit of 10^19").at(self.text, start..self.offset())
        })
    }

    fn skip_blanks(&mut self) -> &str {
        self.rest = self.rest.trim_start_matches(is_blank);
        self.rest
    }

    fn offset(&self) -> usize {
        span_of(self.rest, self.text).start
    }

    fn unexpected(&self, wanted: &str) -> InputError {
        let (what, typed) = (self.what, excerpt(self.text));
        let message = match self.rest.chars().next() {
            _ if typed.is_empty() => format!("the {what} is empty"),
            None => format!("the {what} {typed} ends where {wanted} should follow"),
            Some(found) if is_minus(found) => format!("the {what} {typed} has a negative number"),
            Some(found) => format!("the {what} {typed} has `{}` where {wanted} should be", found.escape_debug()),
        };
        let help = match what {
            "family" => "a family is typed like 2.6.10, 2,6,10 or 1..8",
            _ => "a position is typed like 2^2.6 or 2,2,6, and the empty one is 0",
        };
        let length = self.rest.chars().next().map_or(0, char::len_utf8);
        InputError::new(message).at(self.text, self.offset()..self.offset() + length).with_help(help)
    }
}
