//! Reads text files as people save them: any common encoding or line ending.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use flate2::bufread::MultiGzDecoder;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_notation::text::{is_blank, is_minus};

/// The largest game file, graph file, plan or region file.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// Reads a text file of at most 64 MiB; see [`decode`].
pub fn read(path: &Path) -> Result<String, InputError> {
    let mut bytes = Vec::new();
    if open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable(path))? as u64 > MAX_FILE_BYTES {
        return Err(InputError::new(format!(
            "{} is larger than the limit of {} MiB",
            path.display(),
            MAX_FILE_BYTES >> 20
        )));
    }
    let text = decode(&bytes);
    refuse_binary(&text, path).map(|()| text)
}

/// The content of a file, unpacked if gzip packed it.
pub(super) fn open(path: &Path) -> Result<Box<dyn Read>, InputError> {
    let mut file = BufReader::new(File::open(path).map_err(unreadable(path))?);
    let is_packed = file.fill_buf().map_err(unreadable(path))?.starts_with(&[0x1F, 0x8B]);
    Ok(if is_packed { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) })
}

pub(super) fn unreadable(path: &Path) -> impl Fn(io::Error) -> InputError {
    move |cause| InputError::new(format!("cannot read {}: {cause}", path.display()))
}

pub(super) fn refuse_binary(text: &str, path: &Path) -> Result<(), InputError> {
    if !text.contains(['\0', '\u{1}', '\u{2}', '\u{3}']) {
        return Ok(());
    }
    Err(InputError::new(format!("{} is not a text file", path.display()))
        .with_help("save a spreadsheet as CSV, and unpack any archive but gzip"))
}

/// Decodes UTF-8, UTF-16 or Windows-1252. The result has no byte-order mark, and its lines end in `\n`.
pub fn decode(bytes: &[u8]) -> String {
    normalize(&unmarked(bytes).decode(bytes).0)
}

/// The encoding of a text that starts with these bytes, unless it has a byte-order mark.
pub(super) fn unmarked(start: &[u8]) -> &'static Encoding {
    match start {
        [1..=0xFF, 0, ..] => UTF_16LE,
        [0, 1..=0xFF, ..] => UTF_16BE,
        _ if str::from_utf8(start).is_err_and(|fault| fault.error_len().is_some()) => WINDOWS_1252,
        _ => UTF_8,
    }
}

/// Drops a byte-order mark and a final Ctrl-Z, and ends every line in `\n`.
pub fn normalize(text: &str) -> String {
    let bare = text.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}');
    bare.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// TOML with what a word processor or a paper put in place of quotes, minus signs and spaces mended, outside strings.
pub fn plain_toml(text: &str) -> String {
    let mut closing: &[char] = &[];
    let mut escaped = false;
    let mut mend = |character: char| {
        if std::mem::take(&mut escaped) {
            return character;
        }
        let inside = !closing.is_empty();
        if inside && character != '\n' && !closing.contains(&character) {
            escaped = character == '\\' && closing[0] == '"';
            return character;
        }
        closing = match character {
            _ if inside => &[],
            '"' => &['"'],
            '\'' => &['\''],
            '“' | '„' | '”' => &['"', '”', '“'],
            '‘' => &['\'', '’'],
            '#' => &['\n'],
            _ => &[],
        };
        match character {
            '“' | '„' | '”' => '"',
            '‘' | '’' => '\'',
            _ if is_minus(character) => '-',
            _ if is_blank(character) && character != '\n' => ' ',
            _ => character,
        }
    };
    normalize(text).chars().map(&mut mend).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_and_line_ending_reads_alike() {
        let utf16 = |bytes: fn(u16) -> [u8; 2]| "\u{FEFF}misère\r\n–1".encode_utf16().flat_map(bytes).collect();
        let saved: [Vec<u8>; 5] = [
            "\u{FEFF}misère\r\n–1".into(),
            "misère\r–1".into(),
            b"mis\xE8re\n\x961".into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes), "misère\n–1");
        }
    }
}
