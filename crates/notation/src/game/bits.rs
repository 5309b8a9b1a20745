//! Subfamilies as text: a digit for each variable that is split, with `*` for any residue.

use easy_ext::ext;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Family, Game, Pattern, Split};

use crate::text::{excerpt, integer, is_blank, one_of};

/// What a pattern is written as when no variable is split.
const WHOLE: &str = "all";

/// The largest modulus, whose residues are the last that have a digit or a letter.
pub const MAX_MODULUS: u8 = 36;

#[ext(SplitText)]
pub impl Split
where
    Self: Sized,
{
    /// Reads one modulus for all variables, one for each, or some by name (`x2=3`), which leaves 2 to the rest.
    fn parse_moduli(game: &Game, family: &Family, items: &[String]) -> Result<Self, InputError> {
        let modulus = |text: &str| {
            let modulus = integer(text.trim()).and_then(|number| u8::try_from(number).ok());
            modulus.filter(|modulus| (1..=MAX_MODULUS).contains(modulus)).ok_or_else(|| {
                InputError::new(format!("`{}` is not a modulus from 1 to {}", excerpt(text), MAX_MODULUS))
            })
        };
        let (mut split, names) = (Self::by_parity(game, family), game.variables(family));
        let (moduli, names) = (&mut split.moduli[game.token_entries()..], &names[game.token_entries()..]);
        let (named, plain): (Vec<_>, Vec<_>) = items.iter().partition(|item| item.contains('='));
        match plain.iter().map(|item| modulus(item)).collect::<Result<Vec<_>, _>>()?[..] {
            [] => {}
            [for_all] => moduli.fill(for_all),
            ref each if each.len() == moduli.len() => moduli.copy_from_slice(each),
            ref each => {
                let message = format!("{} moduli were given for {} variables", each.len(), moduli.len());
                return Err(InputError::new(message).with_help("give one for all, or one for each in family order"));
            }
        }
        for (name, value) in named.iter().filter_map(|item| item.split_once('=')) {
            let place = names.iter().position(|known| known.eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
                InputError::new(format!("`{}` has no modulus", excerpt(name)))
                    .with_help(format!("use {}", one_of(names)))
            })?;
            moduli[place] = modulus(value)?;
        }
        Ok(split)
    }

    /// Reads `010010`, `01**10`, `(0,1,0,0,1,0)` or `all`. A variable of modulus 1, such as `at`, has no digit.
    fn parse_bits(&self, text: &str) -> Result<Pattern, InputError> {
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
    fn show_bits(&self, pattern: &Pattern) -> String {
        let split = pattern.residues.iter().zip(&self.moduli).filter(|&(_, &modulus)| modulus > 1);
        let digit = |residue: u8| char::from_digit(residue.into(), 36).unwrap_or('?');
        let bits: String = split.map(|(residue, _)| residue.map_or('*', digit)).collect();
        match bits.as_str() {
            "" => WHOLE.to_owned(),
            // Three residues can spell the word for the whole.
            WHOLE => format!("({bits})"),
            _ => bits,
        }
    }
}
