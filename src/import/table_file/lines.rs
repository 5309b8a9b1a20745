//! The lines of a text file of any length, read a block at a time.

use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::Decoder;
use nimstrata_core::error::{Explain, InputError};

use crate::import::text;

const BLOCK_BYTES: u64 = 1 << 18;
const LONGEST_LINE: usize = 16 << 20;

/// The lines that [`text::read`] would give.
pub struct Lines {
    path: PathBuf,
    /// `None` once it is used up.
    source: Option<Box<dyn Read>>,
    decoder: Option<Decoder>,
    ready: std::vec::IntoIter<String>,
    /// What has been decoded of the line after those that are ready.
    rest: String,
}

impl Lines {
    /// The lines of `source`, which is the content of `path`.
    pub fn new(source: Box<dyn Read>, path: &Path) -> Self {
        let (ready, rest) = Default::default();
        Self { path: path.to_owned(), source: Some(source), decoder: None, ready, rest }
    }

    fn read_block(&mut self, mut source: Box<dyn Read>) -> Result<(), InputError> {
        let mut bytes = Vec::new();
        source.by_ref().take(BLOCK_BYTES).read_to_end(&mut bytes).map_err(text::unreadable(&self.path))?;
        let decoder = self.decoder.get_or_insert_with(|| text::unmarked(&bytes).new_decoder());
        self.rest.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let _ = decoder.decode_to_string(&bytes, &mut self.rest, bytes.is_empty());
        text::refuse_binary(&self.rest, &self.path)?;
        if self.rest.len() > LONGEST_LINE {
            return Err(InputError::new(format!("a line is longer than the limit of {} MiB", LONGEST_LINE >> 20)));
        }
        // The `\n` that belongs to a final `\r` may be in the next block.
        let last_end = self.rest.trim_end_matches('\r').rfind(['\r', '\n']);
        let whole = if bytes.is_empty() { self.rest.len() } else { last_end.map_or(0, |end| end + 1) };
        let lines: Vec<_> = text::normalize(self.rest.drain(..whole).as_str()).lines().map(str::to_owned).collect();
        (self.ready, self.source) = (lines.into_iter(), (!bytes.is_empty()).then_some(source));
        Ok(())
    }
}

impl Iterator for Lines {
    type Item = Result<String, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.len() == 0 {
            let source = self.source.take()?;
            if let Err(error) = self.read_block(source) {
                return Some(Err(error));
            }
        }
        self.ready.next().map(Ok)
    }
}
