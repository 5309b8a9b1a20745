//! The values of Arrow arrays as cells.

use std::borrow::Cow;

use itertools::Itertools;
use polars::prelude::pf16;
use polars_arrow::array::{Array, BinaryViewArray, BooleanArray, FixedSizeBinaryArray, PrimitiveArray, Utf8ViewArray};
use polars_arrow::datatypes::ArrowDataType as Type;
use polars_arrow::types::{NativeType, i256};

use crate::import::cell::Cell;

/// The cell in each row of a column. A plain integer needs no text.
pub type Cells<'a> = Box<dyn Fn(usize) -> (Cell, Cow<'a, str>) + 'a>;

/// The type to decode a column as, unless it holds dates, lists or the like.
pub fn plain_type(stored: &Type) -> Option<Type> {
    Some(match stored {
        Type::Int8 | Type::Int16 | Type::UInt8 | Type::UInt16 => Type::Int32,
        Type::Utf8 | Type::LargeUtf8 | Type::Utf8View => Type::Utf8View,
        Type::Binary | Type::LargeBinary | Type::BinaryView => Type::BinaryView,
        &Type::Decimal32(digits, scale) | &Type::Decimal64(digits, scale) => Type::Decimal(digits, scale),
        Type::Dictionary(_, values, _) => return plain_type(values),
        Type::Boolean | Type::Int32 | Type::UInt32 | Type::Int64 | Type::UInt64 => stored.clone(),
        Type::Float16 | Type::Float32 | Type::Float64 => stored.clone(),
        Type::Decimal(..) | Type::Decimal256(..) | Type::FixedSizeBinary(_) => stored.clone(),
        _ => return None,
    })
}

/// The cells of arrays of a [`plain_type`], one array after the other.
pub fn cells_of(arrays: &[Box<dyn Array>]) -> Cells<'_> {
    let parts = arrays.iter().map(|array| (array.len(), array.validity(), values_of(&**array))).collect_vec();
    Box::new(move |mut row| {
        for (length, present, values) in &parts {
            match row.checked_sub(*length) {
                Some(later) => row = later,
                None if present.is_none_or(|present| present.get_bit(row)) => return values(row),
                None => break,
            }
        }
        (Cell::Missing, "".into())
    })
}

fn values_of(array: &dyn Array) -> Cells<'_> {
    let integer = |number: i64| (Cell::Integer(number), "".into());
    match *array.dtype() {
        Type::Int32 => numbers(array, move |number: i32| integer(number.into())),
        Type::UInt32 => numbers(array, move |number: u32| integer(number.into())),
        Type::Int64 => numbers(array, integer),
        Type::UInt64 => numbers(array, |number: u64| spelt(number.to_string())),
        Type::Float16 => numbers(array, |number: pf16| float(number.into(), 11)),
        Type::Float32 => numbers(array, |number: f32| float(number.into(), f32::MANTISSA_DIGITS)),
        Type::Float64 => numbers(array, |number: f64| float(number, f64::MANTISSA_DIGITS)),
        Type::Decimal(_, scale) => numbers(array, move |digits: i128| decimal(&digits.to_string(), scale)),
        Type::Decimal256(_, scale) => numbers(array, move |digits: i256| decimal(&digits.to_string(), scale)),
        Type::Boolean => {
            each(array, |array: &BooleanArray, row| spelt(if array.value(row) { "true" } else { "false" }))
        }
        Type::Utf8View => each(array, |array: &Utf8ViewArray, row| spelt(array.value(row))),
        Type::BinaryView => {
            each(array, |array: &BinaryViewArray, row| spelt(String::from_utf8_lossy(array.value(row))))
        }
        _ => each(array, |array: &FixedSizeBinaryArray, row| spelt(String::from_utf8_lossy(array.value(row)))),
    }
}

fn each<'a, Typed: 'static>(
    array: &'a dyn Array,
    cell: impl Fn(&'a Typed, usize) -> (Cell, Cow<'a, str>) + 'a,
) -> Cells<'a> {
    let array = array.as_any().downcast_ref().expect("an array is of the type that it states");
    Box::new(move |row| cell(array, row))
}

fn numbers<'a, Number: NativeType>(
    array: &'a dyn Array,
    cell: impl Fn(Number) -> (Cell, Cow<'a, str>) + 'a,
) -> Cells<'a> {
    each(array, move |array: &PrimitiveArray<Number>, row| cell(array.value(row)))
}

fn spelt<'a>(text: impl Into<Cow<'a, str>>) -> (Cell, Cow<'a, str>) {
    let text = text.into();
    (Cell::parse(&text), text)
}

/// A float with so many binary `digits`. Past them, it may not be the whole number that was meant.
fn float<'a>(number: f64, digits: u32) -> (Cell, Cow<'a, str>) {
    let cell = match number {
        _ if !number.is_finite() => Cell::Missing,
        _ if number.fract() != 0.0 => Cell::Other,
        _ if number.abs() >= (1u64 << digits) as f64 => Cell::Rounded,
        _ => return (Cell::Integer(number as i64), "".into()),
    };
    (cell, number.to_string().into())
}

/// The number with these `digits`, of which the last `scale` come after the point.
fn decimal<'a>(digits: &str, scale: usize) -> (Cell, Cow<'a, str>) {
    match digits.len().checked_sub(scale).map(|point| digits.split_at(point)) {
        _ if digits == "0" => spelt("0"),
        Some((whole, fraction)) if fraction.bytes().all(|digit| digit == b'0') => spelt(whole.to_owned()),
        _ => (Cell::Other, format!("{digits}e-{scale}").into()),
    }
}
