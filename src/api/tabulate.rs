//! The outcomes of all positions up to a size, counted or written out.

use std::path::PathBuf;

use dashu_int::UBig;
use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::{Family, Game};
use nimstrata_notation::game::{MAX_HEAP, PositionText};
use nimstrata_table::{Bound, Table, positions_by_size};

use super::Budget;
use crate::model::{Event, RunError};
use crate::report::export::RowFile;

/// What `nimstrata table` does, with its options.
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `run` is called"]
pub struct Tabulate {
    game: Game,
    family: Family,
    max_size: u64,
    token: Option<u64>,
    counts: bool,
    rows: Option<(PathBuf, u64)>,
}

impl Tabulate {
    /// Will tabulate the positions with at most `max_size` beans. `None` is every heap size, heap or edge.
    pub fn new(game: &super::Game, family: Option<&str>, max_size: u64) -> Result<Self, InputError> {
        let largest = game.0.largest_listed_heap().map_or(max_size, |last| max_size.min(last.into()));
        let family = match game.chosen_family(family.or(game.0.is_heap_game().then_some("1..")))? {
            Some(family) => family,
            None if largest <= MAX_HEAP.into() => Family::new(1..=largest as u32),
            None => {
                let error =
                    InputError::new(format!("heap size {largest} is past the limit of {MAX_HEAP} for a family"));
                return Err(error.with_help("name the heap sizes with --family, or lower --max-size"));
            }
        };
        Ok(Self { game: game.0.clone(), family, max_size, token: None, counts: false, rows: None })
    }

    /// Keeps only the positions of a graph game with the token on `vertex`.
    pub fn token_at(self, vertex: u64) -> Result<Self, InputError> {
        self.game.vertex(vertex).map(|_| Self { token: Some(vertex), ..self })
    }

    /// Whether to count the positions and the P positions of each size.
    pub fn counts(self, counts: bool) -> Self {
        Self { counts, ..self }
    }

    /// Writes a row for each position to a `.csv` or `.parquet` file, and refuses if they are more than `most`.
    pub fn rows(self, file: impl Into<PathBuf>, most: u64) -> Self {
        Self { rows: Some((file.into(), most)), ..self }
    }

    /// Does the work, and gives the counts as CSV if they were asked for.
    pub fn run(&self, budget: &Budget) -> Result<Option<String>, RunError> {
        let (&Self { ref game, ref family, max_size, token, .. }, events) = (self, budget.events());
        let subject = format!("{}, {} play, to size {max_size}", game.name, game.convention);
        let build = || {
            events(Event::Phase(format!("tabulating {subject}")));
            Table::build(game, family, Bound::Size(max_size), &budget.0)
        };
        // Without a domain the rows can be counted, and too many refused, before anything is computed.
        let early = game.domain(family).map(|_| build()).transpose()?;
        let positions = match &early {
            Some(table) => table.count_by_size(|_, _| true, &budget.0)?,
            None => positions_by_size(game, family, max_size.min(Bound::LARGEST), token, &budget.0)?,
        };
        let total: UBig = positions.iter().sum();
        if let Some((_, most)) = self.rows.as_ref().filter(|(_, most)| total > UBig::from(*most)) {
            let error = InputError::new(format!("the table would have {total} rows, past the limit of {most}"));
            return Err(error
                .with_help("use --counts, a smaller --max-size or --family, or a larger --max-rows")
                .into());
        }
        let file = self.rows.as_ref().map(|(path, _)| RowFile::create(path).map(|file| (file, path))).transpose()?;
        let table = early.map_or_else(build, Ok)?;
        let p_positions = self.counts.then(|| table.p_positions_by_size(token, &budget.0)).transpose()?;
        if let Some((file, path)) = file {
            events(Event::Phase(format!("writing {total} rows")));
            let on_batch = |done| events(Event::Count { done, total: u64::try_from(&total).unwrap_or(u64::MAX) });
            file.write(&table, &game.variables(family), token, &budget.0, on_batch)?;
            events(Event::Note(format!("wrote {total} positions of {subject}, to {}", path.display())));
        }
        Ok(p_positions.map(|p_positions| {
            let rows =
                itertools::izip!(0.., positions, p_positions).map(|(size, all, p)| format!("{size},{all},{p}\n"));
            format!("size,positions,p_positions\n{}", rows.format(""))
        }))
    }
}
