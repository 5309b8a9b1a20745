//! Octal codes as text: `0.07`, `.137`, `4.3` and, with a repeating tail, `0.7[1]`.

use easy_ext::ext;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::HeapRules;

use super::notation::MAX_HEAP;
use crate::text::{excerpt, span_of};

#[ext(OctalCode)]
pub impl HeapRules
where
    Self: Sized,
{
    /// Reads an octal code.
    fn from_code(code: &str) -> Result<Self, InputError> {
        let error = |part: &str, message: &str| InputError::new(message).at(code, span_of(part, code));
        let example = "an octal code looks like 0.07, or 0.7[1] if its last digits repeat for ever";
        let Some((whole, fraction)) = code.split_once(['.', '·']) else {
            return Err(error(code, &format!("the octal code {} has no point", excerpt(code))).with_help(example));
        };
        let (fixed, tail) = match fraction.split_once(['[', '(']) {
            None => (fraction, ""),
            Some((fixed, rest)) => match rest.strip_suffix([']', ')']).filter(|tail| !tail.is_empty()) {
                Some(tail) => (fixed, tail),
                None => {
                    let message = "a repeating tail is one or more digits in brackets, at the end of the code";
                    return Err(error(&fraction[fixed.len()..], message).with_help(example));
                }
            },
        };
        let read = |part: &str| -> Result<Vec<u8>, InputError> {
            let digit = |(index, typed): (usize, char)| {
                let message = || format!("`{}` is not an octal digit", typed.escape_debug());
                let bad = || error(&part[index..][..typed.len_utf8()], &message()).with_help("the digits are 0 to 7");
                typed.to_digit(8).map(|digit| digit as u8).ok_or_else(bad)
            };
            part.char_indices().map(digit).collect()
        };
        let first = match read(whole)?[..] {
            [] | [0] => 0,
            [4] => 4,
            [digit] if digit & 2 != 0 => {
                let message = "play may not end: this digit allows a move that takes nothing and leaves the heap whole";
                return Err(error(whole, message).with_help("the digit before the point is 0 or 4"));
            }
            _ => return Err(error(whole, "the digit before the point must be 0 or 4").with_help(example)),
        };
        if fraction.is_empty() {
            return Err(error(code, "the octal code has no digit after the point").with_help(example));
        }
        if fixed.len() + tail.len() > MAX_HEAP as usize {
            return Err(InputError::new(format!("the octal code is longer than the limit of {MAX_HEAP} digits")));
        }
        Ok(Self::octal([vec![first], read(fixed)?].concat(), read(tail)?))
    }

    /// The rules with these digits in their shortest spelling, so that codes of one game compare equal.
    fn octal(mut digits: Vec<u8>, mut tail: Vec<u8>) -> Self {
        let repeats = |period: &usize| tail.chunks(*period).all(|chunk| chunk == &tail[..*period]);
        match (1..=tail.len()).find(repeats) {
            Some(period) => tail.truncate(period),
            None => tail.push(0),
        }
        while digits.len() > 1 && digits.last() == tail.last() {
            digits.pop();
            tail.rotate_right(1);
        }
        if tail == [0] {
            tail.clear();
        }
        Self::Octal { digits, tail }
    }

    /// The octal code, if the rules are given by one.
    fn code(&self) -> Option<String> {
        let Self::Octal { digits, tail } = self else { return None };
        let spell = |digits: &[u8]| digits.iter().map(u8::to_string).collect::<String>();
        let (whole, fixed) = (spell(digits.get(..1)?), spell(&digits[1..]));
        Some(match (fixed.is_empty(), tail.is_empty()) {
            (true, true) => format!("{whole}.0"),
            (false, true) => format!("{whole}.{fixed}"),
            (_, false) => format!("{whole}.{fixed}[{}]", spell(tail)),
        })
    }
}
