//! Hash-consed diagram nodes, and the one operation that combines them.

use hashbrown::{HashMap, HashTable};

use crate::Undecided;
use crate::verdict::Meter;

/// The place of a node in its store. Children come before their parents.
pub type Id = u32;
pub const NONE: Id = 0;
pub const ALL: Id = 1;

const MOST_WORDS: usize = 1 << 29;
const LARGEST_CACHE: usize = 1 << 22;

/// For each level down to the last that moves, the cell that each cell is moved to; or nothing if the level stays.
#[derive(Default)]
pub struct Shift {
    pub cells: Vec<Vec<u16>>,
    /// Tells this shift from all others in the cache. It is not 0.
    pub number: u32,
}

pub struct Store {
    widths: Vec<usize>,
    /// Each node is its level, followed by its children.
    words: Vec<u32>,
    unique: HashTable<Id>,
    /// Recent operands and their results. A new entry overwrites an old one.
    cache: Vec<([u32; 4], Id)>,
    misses: usize,
    /// The nodes under construction.
    stack: Vec<u32>,
}

#[inline]
fn hash(words: &[u32]) -> u64 {
    let mixed = words
        .iter()
        .fold(0, |sum: u64, &word| (sum.rotate_left(23) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    mixed ^ (mixed >> 32)
}

impl Store {
    pub fn new(widths: Vec<usize>) -> Self {
        let words = vec![widths.len() as u32; 2];
        Self {
            widths,
            words,
            unique: HashTable::new(),
            cache: vec![([0; 4], 0); 1 << 10],
            misses: 0,
            stack: Vec::new(),
        }
    }

    #[inline]
    pub fn level(&self, id: Id) -> usize {
        self.words[id as usize] as usize
    }

    pub fn children(&self, id: Id) -> &[Id] {
        &self.words[id as usize + 1..][..self.widths[self.level(id)]]
    }

    pub fn make(&mut self, level: usize, children: impl IntoIterator<Item = Id>) -> Id {
        let base = self.stack.len();
        self.stack.push(level as u32);
        self.stack.extend(children);
        self.pop_node(base)
    }

    #[inline]
    fn pop_node(&mut self, base: usize) -> Id {
        let Self { widths, words, unique, stack, .. } = self;
        let node = &stack[base..];
        let mut id = node[1];
        if node[2..].iter().any(|&child| child != id) {
            let same = |&other: &Id| words.get(other as usize..other as usize + node.len()) == Some(node);
            let rehash = |&other: &Id| hash(&words[other as usize..][..=widths[words[other as usize] as usize]]);
            id = *unique.entry(hash(node), same, rehash).or_insert(words.len() as Id).get();
            if id as usize == words.len() {
                words.extend_from_slice(node);
            }
        }
        stack.truncate(base);
        id
    }

    /// The nodes below `root`, children first.
    pub fn reachable(&self, root: Id) -> Vec<Id> {
        let mut seen = hashbrown::HashSet::new();
        let mut nodes: Vec<Id> = [root].into_iter().filter(|&root| root > ALL).collect();
        let mut next = 0;
        while let Some(&node) = nodes.get(next) {
            nodes.extend(self.children(node).iter().filter(|&&child| child > ALL && seen.insert(child)));
            next += 1;
        }
        nodes.sort_unstable();
        nodes
    }

    pub fn mark(&self) -> usize {
        self.words.len()
    }

    /// Drops the nodes made since `mark`, once they are the greater part.
    pub fn release(&mut self, mark: usize) {
        if self.words.len() - mark > mark.max(1 << 18) {
            self.unique.retain(|id| (*id as usize) < mark);
            self.words.truncate(mark);
            self.cache.truncate(1 << 14);
            self.cache.fill(([0; 4], 0));
            self.misses = 0;
        }
    }

    /// For each distinct node at which paths cross `boundary`, from left to right, the paths through it.
    pub fn divide(&mut self, root: Id, boundary: usize, meter: &mut Meter) -> Result<Vec<Id>, Undecided> {
        let mut upper = self.reachable(root);
        upper.retain(|&node| self.level(node) < boundary);
        // For each node, the crossings below it, each with the paths to it and through it.
        let mut shares: HashMap<Id, Vec<(Id, Id)>> = HashMap::new();
        let of = |shares: &HashMap<Id, Vec<(Id, Id)>>, node: Id| match shares.get(&node) {
            Some(known) => known.clone(),
            None => Vec::from_iter((node != NONE).then_some((node, node))),
        };
        for node in upper {
            let (level, children) = (self.level(node), self.children(node).to_vec());
            let (mut crossings, mut rows) = (Vec::new(), HashMap::new());
            for (cell, &child) in children.iter().enumerate() {
                for (crossing, share) in of(&shares, child) {
                    let fresh = || {
                        crossings.push(crossing);
                        vec![NONE; children.len()]
                    };
                    rows.entry(crossing).or_insert_with(fresh)[cell] = share;
                }
            }
            meter.spend(2 * crossings.len())?;
            let own =
                crossings.into_iter().map(|crossing| (crossing, self.make(level, rows[&crossing].iter().copied())));
            shares.insert(node, own.collect());
        }
        Ok(of(&shares, root).into_iter().map(|(_, share)| share).collect())
    }

    pub fn and(&mut self, left: Id, right: Id, meter: &mut Meter) -> Result<Id, Undecided> {
        self.select(&Shift::default(), [left, right, NONE], meter)
    }

    pub fn or(&mut self, left: Id, right: Id, meter: &mut Meter) -> Result<Id, Undecided> {
        self.select(&Shift::default(), [left, ALL, right], meter)
    }

    /// `yes` at the cells that `shift` takes into `test`, and `no` at the others.
    #[inline]
    pub fn select(&mut self, shift: &Shift, [test, yes, no]: [Id; 3], meter: &mut Meter) -> Result<Id, Undecided> {
        match test {
            ALL => Ok(yes),
            NONE => Ok(no),
            _ if yes == no => Ok(yes),
            _ => self.descend(shift, [test, yes, no], meter),
        }
    }

    fn descend(&mut self, shift: &Shift, [test, mut yes, mut no]: [Id; 3], meter: &mut Meter) -> Result<Id, Undecided> {
        let moves = self.level(test) < shift.cells.len();
        if !moves {
            (yes, no) = (if yes == test { ALL } else { yes }, if no == test { NONE } else { no });
            match (yes, no) {
                (ALL, NONE) => return Ok(test),
                _ if yes == no => return Ok(yes),
                _ => {}
            }
        }
        let key = [test, yes, no, if moves { shift.number } else { 0 }];
        let code = hash(&key) as usize;
        let (cached, result) = self.cache[code & (self.cache.len() - 1)];
        if cached == key {
            return Ok(result);
        }
        let level = self.level(test).min(self.level(yes)).min(self.level(no));
        meter.spend(1)?;
        let moved = shift.cells.get(level).map_or(&[][..], Vec::as_slice);
        let splits = [test, yes, no].map(|id| self.level(id) == level);
        let base = self.stack.len();
        self.stack.push(level as u32);
        let (mut operands, mut child) = ([NONE; 3], NONE);
        for cell in 0..self.widths[level] {
            let part = |id: Id, splits: bool, cell: usize| if splits { self.words[id as usize + 1 + cell] } else { id };
            let seen_at = moved.get(cell).map_or(cell, |&cell| cell.into());
            let next = [part(test, splits[0], seen_at), part(yes, splits[1], cell), part(no, splits[2], cell)];
            if next != operands {
                (operands, child) = (next, self.select(shift, next, meter)?);
            }
            self.stack.push(child);
        }
        let result = self.pop_node(base);
        self.remember(code, key, result)?;
        Ok(result)
    }

    /// The cache grows with the work done, since an operation can be long and yet make few nodes.
    #[inline]
    fn remember(&mut self, code: usize, key: [u32; 4], result: Id) -> Result<(), Undecided> {
        if self.words.len() > MOST_WORDS {
            return Err(Undecided::TooManyCases);
        }
        self.misses += 1;
        if self.cache.len() < LARGEST_CACHE && self.cache.len() < self.misses / 8 {
            self.cache.extend_from_within(..);
        }
        let slot = code & (self.cache.len() - 1);
        self.cache[slot] = (key, result);
        Ok(())
    }
}
