//! `table`: the outcomes of all positions up to a size, counted or written out.

mod rows;

use std::fmt::Write;
use std::path::PathBuf;

use dashu_int::UBig;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Family, Game};
use nimstrata_notation::game::{FamilyChoice, MAX_HEAP, PositionText};
use nimstrata_table::{Bound, Table, positions_by_size};

use self::rows::RowFile;
use super::{Exit, Failure, GameArgs, Limits, Progress, note, print};
use crate::model::{Event, RunError};

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("result").args(["counts", "out"]).required(true).multiple(true))]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The heap sizes that may occur: 2.6.10 or 1..8 [default: every heap size, heap or edge]
    #[arg(long, value_name = "F", allow_hyphen_values = true)]
    family: Option<String>,
    /// Cover the positions with at most this many beans
    #[arg(long, value_name = "N", value_parser = super::limits::size_parser())]
    max_size: u64,
    /// Print the numbers of positions and of P-positions of each size, as CSV
    #[arg(long)]
    counts: bool,
    /// Write a row for each position to this .csv or .parquet file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Refuse to write more rows than this
    #[arg(long, value_name = "ROWS", default_value_t = 100_000_000, requires = "out")]
    max_rows: u64,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self) -> Result<Exit, Failure> {
        let game = self.game.game()?;
        let (family, token) = (self.family(&game)?, self.game.vertex(&game)?);
        let positions = positions_by_size(&game, &family, self.max_size, token);
        let total: UBig = positions.iter().sum();
        if self.out.is_some() && total > self.max_rows.into() {
            let message = format!("the table would have {total} rows, past the limit of {}", self.max_rows);
            let help = "use --counts, a smaller --max-size or --family, or a larger --max-rows";
            return Err(InputError::new(message).with_help(help).into());
        }
        let file = self.out.as_deref().map(RowFile::create).transpose()?;
        let budget = self.limits.start()?;
        let subject = format!("{}, {} play, to size {}", game.name(), game.convention(), self.max_size);
        let progress = Progress::new();
        progress.show(Event::Phase(format!("tabulating {subject}")));
        let table = Table::build(&game, &family, Bound::Size(self.max_size), &budget).map_err(RunError::from)?;
        let p_positions = self.counts.then(|| table.p_positions_by_size(token, &budget)).transpose()?;
        if let Some(file) = file {
            progress.show(Event::Phase(format!("writing {total} rows")));
            let total = u64::try_from(&total).unwrap_or(u64::MAX);
            let on_batch = |done| progress.show(Event::Count { done, total });
            file.write(&table, &game.variables(&family), token, &budget, on_batch)?;
        }
        drop(progress);
        if let Some(path) = &self.out {
            note(&format!("wrote {total} positions of {subject}, to {}", path.display()));
        }
        if let Some(p_positions) = p_positions {
            let mut text = "size,positions,p_positions\n".to_owned();
            for (size, (all, p_positions)) in positions.iter().zip(&p_positions).enumerate() {
                let _ = writeln!(text, "{size},{all},{p_positions}");
            }
            print(&text)?;
        }
        Ok(Exit::Success)
    }

    fn family(&self, game: &Game) -> Result<Family, InputError> {
        let choice = self.family.as_ref().map(|text| game.parse_family_choice(text)).transpose()?;
        if let Some(FamilyChoice::Listed(family)) = choice.or(game.default_family().map(FamilyChoice::Listed)) {
            return Ok(family);
        }
        let largest = game.largest_listed_heap().unwrap_or(u32::MAX).min(self.max_size as u32);
        if largest > MAX_HEAP {
            let error = InputError::new(format!("heap size {largest} is past the limit of {MAX_HEAP} for a family"));
            return Err(error.with_help("name the heap sizes with --family, or lower --max-size"));
        }
        Ok(Family::new(1..=largest))
    }
}
