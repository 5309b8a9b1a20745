//! Lines of a stream, handed over in batches so that many can share a table and a single one need not wait.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use nimstrata_core::budget::Budget;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_notation::text::is_blank;

use super::text;
use crate::model::RunError;

/// A pause in the input of this length ends a batch.
const PAUSE: Duration = Duration::from_millis(50);
const MOST_LINES: usize = 100_000;
const LONGEST_LINE: u64 = 1 << 20;

/// The number of a line, and what it holds before any comment.
type Line = (usize, String);

/// A stream that a thread of its own reads, so that a signal or a time limit is noticed while it is silent.
pub struct Lines(Receiver<io::Result<Line>>);

impl Lines {
    pub fn of(input: impl Read + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::sync_channel(MOST_LINES);
        std::thread::spawn(move || {
            let (mut input, mut numbers) = (BufReader::new(input), 1..);
            while let Some(text) = next_text(&mut input).map_err(|error| drop(sender.send(Err(error))))? {
                let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim_matches(is_blank));
                for (line, number) in lines.zip(&mut numbers).filter(|(line, _)| !line.is_empty()) {
                    sender.send(Ok((number, line.to_owned()))).map_err(drop)?;
                }
            }
            Ok::<(), ()>(())
        });
        Self(receiver)
    }

    /// The lines that are not blank up to the next pause, or `None` at the end of the input.
    pub fn batch(&self, budget: &Budget) -> Result<Option<Vec<Line>>, RunError> {
        let mut lines = Vec::new();
        while lines.len() < MOST_LINES {
            match self.0.recv_timeout(PAUSE) {
                Ok(line) => {
                    lines.push(line.map_err(|error| InputError::new(format!("cannot read the input: {error}")))?)
                }
                Err(RecvTimeoutError::Timeout) if lines.is_empty() => budget.check()?,
                Err(_) => break,
            }
        }
        Ok(Some(lines).filter(|lines| !lines.is_empty()))
    }
}

/// The next line, or all that is left if it is UTF-16, whose lines do not end at a byte.
fn next_text(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    if input.take(LONGEST_LINE).read_until(b'\n', &mut bytes)? as u64 == LONGEST_LINE {
        return Err(io::Error::other(format!("a line is longer than the limit of {LONGEST_LINE} bytes")));
    }
    if bytes.starts_with(&[0xff, 0xfe]) || bytes.starts_with(&[0xfe, 0xff]) {
        input.read_to_end(&mut bytes)?;
    }
    Ok((!bytes.is_empty()).then(|| text::decode(&bytes)))
}
