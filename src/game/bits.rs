//! Subfamilies as text: a digit for each variable that is split, with `*` for any residue.

use super::{Pattern, Split};
use crate::error::InputError;
use crate::text::{excerpt, is_blank};

/// What a pattern is written as when no variable is split.
const WHOLE: &str = "all";

impl Split {
    /// Reads `010010`, `01**10`, `(0,1,0,0,1,0)` or `all`. A variable of modulus 1, such as `at`, has no digit.
    pub fn parse_bits(&self, text: &str) -> Result<Pattern, InputError> {
        let mut pattern = self.whole();
        if text.trim_matches(is_blank).eq_ignore_ascii_case(WHOLE) {
            return Ok(pattern);
        }
        let typed: Vec<_> = text.char_indices().filter(|&(_, sign)| !is_blank(sign) && !",()".contains(sign)).collect();
        let split: Vec<_> = (0..self.moduli.len()).filter(|&variable| self.moduli[variable] > 1).collect();
        let help = || match self.moduli.iter().all(|&modulus| modulus <= 2) {
            true => "give a digit for each variable in family order: 0 for even, 1 for odd, * for either",
            false => "give each variable's remainder by its modulus, in family order, or * for any",
        };
        if typed.len() != split.len() || typed.is_empty() {
            let (found, wanted) = (typed.len(), split.len());
            let message = format!("the parity `{}` has {found} digits, but the family needs {wanted}", excerpt(text));
            return Err(InputError::new(message).at(text, 0..text.len()).with_help(help()));
        }
        for ((index, sign), variable) in typed.into_iter().zip(split) {
            let modulus = self.moduli[variable];
            pattern.residues[variable] = match sign.to_digit(36) {
                None if sign == '*' => None,
                Some(residue) if residue < modulus.into() => Some(residue as u8),
                _ => {
                    let message = format!("`{}` is not a remainder modulo {modulus}", sign.escape_debug());
                    return Err(InputError::new(message).at(text, index..index + sign.len_utf8()).with_help(help()));
                }
            };
        }
        Ok(pattern)
    }

    /// The pattern as text that [`Split::parse_bits`] reads back. Residues from 10 to 35 are letters.
    pub fn show_bits(&self, pattern: &Pattern) -> String {
        let split = pattern.residues.iter().zip(&self.moduli).filter(|&(_, &modulus)| modulus > 1);
        let digit = |residue: u8| char::from_digit(residue.into(), 36).unwrap_or('?');
        let bits: String = split.map(|(residue, _)| residue.map_or('*', digit)).collect();
        if bits.is_empty() { WHOLE.to_owned() } else { bits }
    }
}
