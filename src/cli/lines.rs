//! Lines of standard input, handed over in batches so that many can share a table and a single one need not wait.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use nimstrata_core::budget::Budget;
use nimstrata_core::error::{Explain, InputError};

use super::Failure;
use crate::import::text;

/// A pause in the input of this length ends a batch.
const PAUSE: Duration = Duration::from_millis(50);
const MOST_LINES: usize = 100_000;
const LONGEST_LINE: u64 = 1 << 20;

/// Standard input, read by a thread of its own so that a signal or a time limit is noticed while it is silent.
pub struct Lines {
    receiver: Receiver<io::Result<String>>,
}

impl Lines {
    pub fn of_stdin() -> Self {
        let (sender, receiver) = mpsc::sync_channel(MOST_LINES);
        std::thread::spawn(move || {
            let mut input = io::stdin().lock();
            loop {
                match next_text(&mut input) {
                    Ok(Some(text)) if text.lines().all(|line| sender.send(Ok(line.to_owned())).is_ok()) => {}
                    Ok(_) => break,
                    Err(error) => break drop(sender.send(Err(error))),
                }
            }
        });
        Self { receiver }
    }

    /// The lines up to the next pause. There are none only at the end of the input.
    pub fn batch(&self, budget: &Budget) -> Result<Vec<String>, Failure> {
        let mut lines = Vec::new();
        while lines.len() < MOST_LINES {
            match self.receiver.recv_timeout(PAUSE) {
                Ok(line) => {
                    lines.push(line.map_err(|error| InputError::new(format!("cannot read standard input: {error}")))?)
                }
                Err(RecvTimeoutError::Timeout) if lines.is_empty() => budget.check()?,
                Err(_) => break,
            }
        }
        Ok(lines)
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
