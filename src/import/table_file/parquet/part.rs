//! One Parquet file: its stored columns, and those that only its footer or its path tells of.

use std::fs::File;
use std::io::{Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use itertools::Itertools;
use nimstrata_core::budget::Budget;
use nimstrata_core::error::InputError;
use nimstrata_notation::text::excerpt;
use nimstrata_table::TableError;
use polars_arrow::array::Array;
use polars_arrow::datatypes::Field;
use polars_buffer::Buffer;
use polars_parquet::read::{
    BasicDecompressor, ColumnChunkMetadata, FileMetadata, Filter, PageReader, column_iter_to_arrays, infer_schema,
    read_metadata,
};
use polars_parquet_format::FileMetaData;
use polars_parquet_format::thrift::protocol::TCompactInputProtocol;
use polars_parquet_format::thrift::{Error, ProtocolErrorKind};
use serde_json::Value;

use super::cells::{Cells, cells_of, plain_type};
use super::not_parquet;
use crate::import::cell::Cell;
use crate::import::table_file::column::Column;
use crate::import::table_file::sheet::{POLL_ROWS, Sheet};
use crate::import::text;

/// So many cells are decoded at a time.
const SLICE_CELLS: usize = 1 << 20;

pub struct Part {
    file: File,
    footer: FileMetadata,
    fields: Vec<Field>,
    /// Each folder `name=value` above the file is a column with that value in every row.
    partitions: Vec<(String, String)>,
    /// What pandas says of its index: for each level, the name of a column, or a range that is stored nowhere else.
    index: Vec<Value>,
    notes: Vec<String>,
}

impl Part {
    /// `below_root` is the end of `path` that lies inside the folder that the user named.
    pub fn open(path: &Path, below_root: &Path) -> Result<Self, InputError> {
        let mut file = File::open(path).map_err(text::unreadable(path))?;
        check_lengths(&file)?;
        let footer = read_metadata(&mut file).map_err(not_parquet)?;
        if footer.row_groups.iter().map(|group| group.num_rows() as u128).sum::<u128>() != footer.num_rows as u128 {
            return Err(not_parquet("its counts of rows disagree"));
        }
        let (mut fields, mut notes) = (Vec::new(), Vec::new());
        for field in infer_schema(&footer).map_err(not_parquet)?.iter_values() {
            match plain_type(&field.dtype) {
                Some(dtype) => fields.push(Field::new(field.name.clone(), dtype, field.is_nullable)),
                None => notes.push(format!("column `{}` is left out: it is not of a plain type", excerpt(&field.name))),
            }
        }
        let folders = below_root.parent().into_iter().flatten().filter_map(|name| name.to_str()?.split_once('='));
        let partitions = folders
            .filter(|(name, _)| fields.iter().all(|field| field.name != *name))
            .map(|(name, value)| (name.to_owned(), value.replace("__HIVE_DEFAULT_PARTITION__", "")))
            .collect();
        let pandas = footer.key_value_metadata.iter().flatten().find(|entry| entry.key == "pandas");
        let pandas: Option<Value> = pandas.and_then(|entry| serde_json::from_str(entry.value.as_ref()?).ok());
        let index = pandas.and_then(|pandas| pandas["index_columns"].as_array().cloned()).unwrap_or_default();
        Ok(Self { file, footer, fields, partitions, index, notes })
    }

    /// The name, the start and the step of an index that is a range. In a partition it is that of the whole frame.
    fn range(&self) -> Option<(&str, i64, i64)> {
        let range = self.index.first().filter(|_| self.partitions.is_empty())?;
        Some((range["name"].as_str()?, range["start"].as_i64()?, range["step"].as_i64()?))
    }

    pub fn empty_sheet(&self) -> Result<Sheet, InputError> {
        let names = self.fields.iter().map(|field| field.name.as_str());
        let names = names.chain(self.partitions.iter().map(|(name, _)| name.as_str()));
        let column = |(name, number)| {
            let mut column = Column::new(Some(name), number);
            column.may_be_row_index |= matches!(&self.index[..], [only] if only == name || only["name"] == name);
            column
        };
        let columns = names.chain(self.range().map(|(name, ..)| name)).zip(1..).map(column).collect();
        Sheet::new(columns, "row", self.notes.clone())
    }

    /// Adds the rows to `sheet`, and counts them in `rows`.
    pub fn pour(&mut self, sheet: &mut Sheet, rows: &mut u64, budget: &Budget) -> Result<(), TableError> {
        if self.fields.is_empty() {
            return Ok(());
        }
        let mut done = 0;
        for group in &self.footer.row_groups {
            let mut chunks = Vec::new();
            for field in &self.fields {
                let chunk = group.columns_under_root_iter(&field.name).and_then(|mut chunks| chunks.next());
                let chunk = chunk.ok_or_else(|| not_parquet("its lists of columns disagree"))?;
                chunks.push((field, chunk, read_range(&self.file, chunk.byte_range())?));
            }
            let height = (SLICE_CELLS / self.fields.len()).max(POLL_ROWS);
            for start in (0..group.num_rows()).step_by(height) {
                let slice = start..group.num_rows().min(start + height);
                let arrays: Vec<_> =
                    chunks.iter().map(|(field, chunk, bytes)| decode(field, chunk, bytes, &slice)).try_collect()?;
                let columns = self.all_cells(&arrays, done);
                for row in 0..slice.len() {
                    if row % POLL_ROWS == 0 {
                        budget.check()?;
                    }
                    *rows += 1;
                    sheet.push(*rows, |column| columns[column](row), budget)?;
                }
                done += slice.len();
            }
        }
        Ok(())
    }

    /// Every column of a slice that starts after `done` rows.
    fn all_cells<'a>(&'a self, stored: &'a [Vec<Box<dyn Array>>], done: usize) -> Vec<Cells<'a>> {
        let mut columns = stored.iter().map(|arrays| cells_of(arrays)).collect_vec();
        for (_, value) in &self.partitions {
            columns.push(Box::new(move |_| (Cell::parse(value), value.into())));
        }
        if let Some((_, start, step)) = self.range() {
            let value = move |row| i64::try_from(i128::from(start) + i128::from(step) * (done + row) as i128);
            columns.push(Box::new(move |row| (value(row).map_or(Cell::Huge, Cell::Integer), "".into())));
        }
        columns
    }
}

/// Refuses a footer that states a list longer than itself. polars would take the memory for that on trust, and abort.
fn check_lengths(file: &File) -> Result<(), InputError> {
    let end = file.metadata().map_err(not_parquet)?.len().saturating_sub(8);
    let Some(&length) = read_range(file, end..end + 4)?.first_chunk() else { return Ok(()) };
    let Some(start) = end.checked_sub(u32::from_le_bytes(length).into()) else { return Ok(()) };
    let footer = read_range(file, start..end)?;
    let mut cautious = TCompactInputProtocol::new(&footer[..], 16 * footer.len());
    match FileMetaData::read_from_in_protocol(&mut cautious) {
        Err(Error::Protocol(error)) if error.kind == ProtocolErrorKind::SizeLimit => {
            Err(not_parquet("its footer is damaged"))
        }
        _ => Ok(()),
    }
}

fn read_range(mut file: &File, range: Range<u64>) -> Result<Buffer<u8>, InputError> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(range.start)).map_err(not_parquet)?;
    file.take(range.end.saturating_sub(range.start)).read_to_end(&mut bytes).map_err(not_parquet)?;
    Ok(bytes.into())
}

/// Some rows of one column of a row group, in one array or several.
fn decode(
    field: &Field,
    chunk: &ColumnChunkMetadata,
    bytes: &Buffer<u8>,
    rows: &Range<usize>,
) -> Result<Vec<Box<dyn Array>>, InputError> {
    let pages = PageReader::new(Cursor::new(bytes.clone()), chunk, Vec::new(), 2 * bytes.len() + 1024);
    let (pages, stored_as) = (BasicDecompressor::new(pages, Vec::new()), &chunk.descriptor().descriptor.primitive_type);
    let filter = Some(Filter::Range(rows.clone()));
    let (arrays, _) =
        column_iter_to_arrays(vec![pages], vec![stored_as], field.clone(), filter).map_err(not_parquet)?;
    if arrays.iter().map(|array| array.len()).sum::<usize>() != rows.len() {
        return Err(not_parquet(format!("column `{}` has too few values", excerpt(&field.name))));
    }
    Ok(arrays)
}
