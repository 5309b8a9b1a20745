//! Reads the cells of a Parquet file through polars.

use std::fs::File;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use nimstrata_core::error::{Explain, InputError};
use nimstrata_fit::guard::guarded;
use nimstrata_notation::text::excerpt;
use polars::prelude::{
    ArrowDataType, ArrowSchema, DataFrame, DataType, ParquetReader, ParquetWriter, PolarsError, PolarsResult, Schema,
    SerReader, Series,
};

use super::column::{Cell, Column};
use super::{Sheet, check_size};

pub fn read(path: &Path) -> Result<Sheet, InputError> {
    let file = File::open(path).map_err(|cause| unreadable(&cause))?;
    guarded(|| Some(sheet(ParquetReader::new(file)))).unwrap_or_else(|| Err(unreadable(&"it is damaged")))
}

fn unreadable(cause: &dyn std::fmt::Display) -> InputError {
    InputError::new(format!("cannot read the file as Parquet: {cause}"))
}

fn sheet(mut reader: ParquetReader<File>) -> Result<Sheet, InputError> {
    let refuse = |cause: PolarsError| unreadable(&cause);
    let stored = polars::io::parquet::read::infer_schema(reader.get_metadata().map_err(refuse)?).map_err(refuse)?;
    check_size(stored.len(), reader.num_rows().map_err(refuse)?)?;
    let frame = plain_frame(reader, &stored).map_err(refuse)?;
    let lines = (1..=frame.height() as u64).collect();
    let mut sheet = Sheet { columns: Vec::new(), lines, line_noun: "row", notes: Vec::new() };
    for (name, number) in stored.iter_names().zip(1..) {
        match frame.column(name) {
            Ok(read) => sheet.columns.push(column(read.as_materialized_series(), number).map_err(refuse)?),
            Err(_) => sheet.notes.push(format!("column `{}` is left out: it is not of a plain type", excerpt(name))),
        }
    }
    Ok(sheet)
}

/// The columns that have a plain type, read as that type.
///
/// Without its optional features polars has no small integers or categories. Parquet stores those as 32-bit integers
/// and as their values, and polars decodes by the Arrow schema in the file's footer, so that schema is replaced.
fn plain_frame(mut reader: ParquetReader<File>, stored: &ArrowSchema) -> PolarsResult<DataFrame> {
    let plain: Schema =
        stored.iter().filter_map(|(name, field)| Some((name.clone(), plain_type(&field.dtype)?))).collect();
    let mut template = Vec::new();
    ParquetWriter::new(&mut template).finish(&mut DataFrame::empty_with_schema(&plain))?;
    let mut footer = Arc::unwrap_or_clone(reader.get_metadata()?.clone());
    footer.key_value_metadata = ParquetReader::new(Cursor::new(template)).get_metadata()?.key_value_metadata.clone();
    reader.set_metadata(Arc::new(footer));
    reader.finish()
}

fn plain_type(stored: &ArrowDataType) -> Option<DataType> {
    use ArrowDataType as Arrow;
    Some(match stored {
        Arrow::Boolean => DataType::Boolean,
        Arrow::Int8 | Arrow::Int16 | Arrow::Int32 | Arrow::UInt8 | Arrow::UInt16 => DataType::Int32,
        Arrow::UInt32 => DataType::UInt32,
        Arrow::Int64 => DataType::Int64,
        Arrow::UInt64 => DataType::UInt64,
        Arrow::Float32 => DataType::Float32,
        Arrow::Float64 => DataType::Float64,
        Arrow::Utf8 | Arrow::LargeUtf8 | Arrow::Utf8View => DataType::String,
        Arrow::Dictionary(_, values, _) => return plain_type(values),
        _ => return None,
    })
}

fn column(series: &Series, number: usize) -> PolarsResult<Column> {
    let mut column = Column::new(Some(series.name()), number);
    match series.dtype() {
        DataType::Boolean => {
            column.cells = series.bool()?.iter().map(|cell| cell.map_or(Cell::Empty, Cell::Truth)).collect();
        }
        DataType::String => series.str()?.iter().for_each(|cell| column.push(cell.unwrap_or_default())),
        DataType::UInt64 => series.u64()?.iter().for_each(|cell| column.push(&spelt(cell))),
        DataType::Float32 | DataType::Float64 => {
            series.cast(&DataType::Float64)?.f64()?.iter().for_each(|cell| column.push(&spelt(cell)));
        }
        _ => {
            let series = series.cast(&DataType::Int64)?;
            column.cells = series.i64()?.iter().map(|cell| cell.map_or(Cell::Empty, Cell::Integer)).collect();
        }
    }
    Ok(column)
}

fn spelt(number: Option<impl ToString>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}
