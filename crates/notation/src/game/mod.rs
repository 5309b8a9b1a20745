//! Games by name, and families, subfamilies and positions as text.

mod bits;
pub mod graph;
mod list;
mod names;
pub mod notation;
mod octal;
#[cfg(test)]
mod tests;
pub mod vector;
mod within;

pub use bits::{MAX_MODULUS, SplitText};
pub use names::{Setup, built_in, parse_convention, vertex_called};
pub use notation::{FamilyChoice, MAX_HEAP, PositionText, parse_heaps, show_heaps};
pub use octal::OctalCode;
pub use within::Within;
