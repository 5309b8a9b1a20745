//! Reads the cells of a Parquet file through polars.

use std::fs::File;
use std::path::Path;

use polars::prelude::{DataType, ParquetReader, PolarsResult, SerReader, Series};

use super::column::{Cell, Column};
use super::{Sheet, check_size};
use crate::error::InputError;
use crate::guard::guarded;

pub fn read(path: &Path) -> Result<Sheet, InputError> {
    let unreadable =
        |cause: &dyn std::fmt::Display| InputError::new(format!("cannot read the file as Parquet: {cause}"));
    let attempt = || {
        let mut reader = ParquetReader::new(File::open(path).map_err(|cause| unreadable(&cause))?);
        let width = reader.schema().map_err(|cause| unreadable(&cause))?.len();
        check_size(width, reader.num_rows().map_err(|cause| unreadable(&cause))?)?;
        let frame = reader.finish().map_err(|cause| unreadable(&cause))?;
        let columns =
            frame.columns().iter().zip(1..).map(|(each, number)| column(each.as_materialized_series(), number));
        let columns = columns.collect::<PolarsResult<_>>().map_err(|cause| unreadable(&cause))?;
        Ok(Sheet { columns, lines: (1..=frame.height() as u64).collect(), line_noun: "row", notes: Vec::new() })
    };
    guarded(|| Some(attempt())).unwrap_or_else(|| Err(unreadable(&"it is damaged, or has a column of an unusual type")))
}

fn column(series: &Series, number: usize) -> PolarsResult<Column> {
    let mut column = Column::new(Some(series.name()), number);
    match series.dtype() {
        DataType::Boolean => {
            column.cells = series.bool()?.iter().map(|cell| cell.map_or(Cell::Empty, Cell::Truth)).collect()
        }
        DataType::String => series.str()?.iter().for_each(|cell| column.push(cell.unwrap_or_default())),
        DataType::UInt64 => series.u64()?.iter().for_each(|cell| column.push(&spelt(cell))),
        whole if whole.is_integer() => {
            let series = series.cast(&DataType::Int64)?;
            column.cells = series.i64()?.iter().map(|cell| cell.map_or(Cell::Empty, Cell::Integer)).collect();
        }
        real if real.is_float() => {
            series.cast(&DataType::Float64)?.f64()?.iter().for_each(|cell| column.push(&spelt(cell)))
        }
        _ => (0..series.len()).for_each(|_| column.push("?")),
    }
    Ok(column)
}

fn spelt(number: Option<impl ToString>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}
