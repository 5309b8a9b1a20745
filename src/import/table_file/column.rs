//! One column of a table file, and what its cells look like.

use nimstrata_notation::text::{excerpt, integer, is_blank, is_minus, one_line};

/// What a header may call the column of labels.
const LABEL_NAMES: [&str; 7] = ["label", "outcome", "is_p", "isp", "class", "result", "status"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Empty,
    Integer(i64),
    /// A whole number past 64 bits.
    Huge,
    /// Digits in groups of three, such as `1,234`: a whole number or a fraction, depending on who wrote it.
    Grouped,
    /// `P` or `N`, as whether it is P.
    Letter(bool),
    Truth(bool),
    Other,
}

impl Cell {
    pub fn parse(text: &str) -> Self {
        if let Ok(plain) = text.parse() {
            return Self::Integer(plain);
        }
        let text = text.trim_matches(|sign| is_blank(sign) || sign == '"' || sign == '\'');
        let is = |words: [&str; 2]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
        match text {
            "" => Self::Empty,
            _ if is(["p", "p-position"]) => Self::Letter(true),
            _ if is(["n", "n-position"]) => Self::Letter(false),
            _ if is(["true", "false"]) => Self::Truth(text.len() == "true".len()),
            _ => match integer(text).or_else(|| integer(&text.replacen(',', ".", 1))) {
                Some(number) => number.try_into().map_or(Self::Huge, Self::Integer),
                None if text.bytes().all(|byte| byte.is_ascii_digit()) => Self::Huge,
                None if is_grouped(text) => Self::Grouped,
                None => Self::Other,
            },
        }
    }

    pub fn integer(self) -> Option<i64> {
        if let Self::Integer(number) = self { Some(number) } else { None }
    }

    /// Whether the cell says P, if it is a label.
    pub fn label(self) -> Option<bool> {
        match self {
            Self::Letter(is_p) | Self::Truth(is_p) => Some(is_p),
            Self::Integer(number @ (0 | 1)) => Some(number == 1),
            _ => None,
        }
    }

    pub fn is_whole(self) -> bool {
        matches!(self, Self::Integer(_) | Self::Huge)
    }
}

fn is_grouped(text: &str) -> bool {
    let mut groups = text.trim_start_matches(is_minus).split(|sign| is_blank(sign) || ".,'’".contains(sign));
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0'))
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

pub fn is_label_name(header: &str) -> bool {
    LABEL_NAMES.iter().any(|name| header.trim_matches(is_blank).eq_ignore_ascii_case(name))
}

pub struct Column {
    /// Empty if the file gives none.
    pub name: String,
    /// Its place in the file, from 1.
    pub number: usize,
    /// Whether it is the numbering of rows that pandas and R put first.
    pub is_row_index: bool,
    pub cells: Vec<Cell>,
    /// The first cell that is no number and no label, as it was typed.
    first_strange: Option<String>,
    /// The row and text of the first cell like `1.000`, and how many there are.
    padded: Option<(usize, String, usize)>,
}

impl Column {
    pub fn new(name: Option<&str>, number: usize) -> Self {
        let is_row_index = name.is_some_and(|name| {
            number == 1 && (name.trim().is_empty() || name.starts_with("Unnamed: "))
                || name.starts_with("__index_level_")
        });
        let name = one_line(name.unwrap_or_default());
        Self { name, number, is_row_index, cells: Vec::new(), first_strange: None, padded: None }
    }

    pub fn push(&mut self, text: &str) {
        let cell = Cell::parse(text);
        match (cell, text.trim_end().as_bytes()) {
            (Cell::Other | Cell::Huge | Cell::Grouped, _) => {
                _ = self.first_strange.get_or_insert_with(|| excerpt(text))
            }
            (Cell::Integer(1..=999 | -999..=-1), [.., b'.' | b',', b'0', b'0', b'0']) => {
                self.padded.get_or_insert_with(|| (self.cells.len(), excerpt(text), 0)).2 += 1;
            }
            _ => {}
        }
        self.cells.push(cell);
    }

    /// The row of a cell like `1,234`, or like `1.000` in a column whose other numbers have no three decimals.
    pub fn ambiguous_thousands(&self) -> Option<usize> {
        let strange = self.cells.iter().position(|cell| matches!(cell, Cell::Other | Cell::Huge | Cell::Grouped));
        if let Some(row) = strange.filter(|&row| self.cells[row] == Cell::Grouped) {
            return Some(row);
        }
        let (row, _, count) = self.padded.as_ref()?;
        (*count < self.count(|cell| matches!(cell, Cell::Integer(1..=999 | -999..=-1)))).then_some(*row)
    }

    /// The cell in `row` for a message. It must be the first of its kind to be at fault.
    pub fn quote(&self, row: usize) -> String {
        match (self.cells[row], &self.padded) {
            (_, Some((padded_row, text, _))) if *padded_row == row => format!("`{text}`"),
            (Cell::Empty, _) => "nothing".to_owned(),
            (Cell::Integer(number), _) => format!("`{number}`"),
            (Cell::Letter(is_p), _) => format!("`{}`", if is_p { 'P' } else { 'N' }),
            (Cell::Truth(value), _) => format!("`{value}`"),
            (Cell::Other | Cell::Huge | Cell::Grouped, _) => {
                format!("`{}`", self.first_strange.as_deref().unwrap_or_default())
            }
        }
    }

    pub fn mention(&self) -> String {
        if self.name.is_empty() {
            format!("column {}", self.number)
        } else {
            format!("column `{}`", excerpt(&self.name))
        }
    }

    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|&cell| cell == Cell::Empty)
    }

    /// Whether it is meant to hold whole numbers. A few other cells are then mistakes, to be reported.
    pub fn is_variable(&self) -> bool {
        let has_others = self.cells.contains(&Cell::Other);
        !self.is_row_index && (self.mostly(Cell::is_whole) || !has_others && self.cells.contains(&Cell::Grouped))
    }

    pub fn is_named_like_labels(&self) -> bool {
        is_label_name(&self.name)
    }

    pub fn has_label_words(&self) -> bool {
        self.mostly(|cell| matches!(cell, Cell::Letter(_) | Cell::Truth(_)))
    }

    pub fn has_outcome_letters(&self) -> bool {
        self.cells.iter().all(|cell| matches!(cell, Cell::Letter(_)))
    }

    pub fn is_binary(&self) -> bool {
        !self.is_row_index
            && !self.is_blank()
            && self.cells.iter().all(|cell| cell.label().is_some() || *cell == Cell::Empty)
    }

    fn mostly(&self, test: fn(Cell) -> bool) -> bool {
        2 * self.count(test) >= self.count(|cell| cell != Cell::Empty).max(1)
    }

    fn count(&self, test: fn(Cell) -> bool) -> usize {
        self.cells.iter().filter(|&&cell| test(cell)).count()
    }
}
