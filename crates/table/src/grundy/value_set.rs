//! Sets of Grundy values, one bit each.

#[derive(Clone, Debug, Default)]
pub struct ValueSet {
    words: Vec<u64>,
}

impl ValueSet {
    pub fn insert(&mut self, value: u32) {
        self.widen(value as usize / 64 + 1);
        self.words[value as usize / 64] |= 1 << (value % 64);
    }

    pub fn insert_all(&mut self, other: &Self) {
        self.widen(other.words.len());
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word |= other);
    }

    /// The least value that is not in the set: its mex.
    pub fn least_absent(&self) -> u32 {
        let full = self.words.iter().take_while(|&&word| word == u64::MAX).count();
        64 * full as u32 + self.words.get(full).map_or(0, |word| word.trailing_ones())
    }

    fn widen(&mut self, words: usize) {
        self.words.resize(self.words.len().max(words), 0);
    }
}

impl FromIterator<u32> for ValueSet {
    fn from_iter<I: IntoIterator<Item = u32>>(values: I) -> Self {
        let mut set = Self::default();
        values.into_iter().for_each(|value| set.insert(value));
        set
    }
}
