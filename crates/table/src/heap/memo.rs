//! A cache of results that threads share without locks. It may forget, but it never confuses two keys.
//!
//! A key is scrambled by a bijection. Its high bits choose the slot and its low bits are stored there beside the
//! result, so one atomic word identifies the key exactly.

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use nimstrata_core::budget::{Budget, Stop};

use super::pages::{prefetch, zeroed};

const SCRAMBLE: u64 = 0x9E37_79B9_7F4A_7C15;
const UNSCRAMBLE: u64 = 0xF1DE_83E1_9937_733D;
const _: () = assert!(SCRAMBLE.wrapping_mul(UNSCRAMBLE) == 1);

pub type Key = [u32; 2];

/// Maps pairs of ids to any id but the last. A slot holds one more than the result, so an empty one matches nothing.
pub struct Memo {
    slots: Vec<AtomicU64>,
    id_bits: u32,
    slot_bits: u32,
}

impl Memo {
    /// A cache of `2^slot_bits` entries for ids below `2^id_bits`. Three ids must fit in a word and a slot number.
    pub fn new(slot_bits: u32, id_bits: u32) -> Result<Self, Stop> {
        assert!(3 * id_bits <= 64 + slot_bits && slot_bits <= 2 * id_bits, "the cache cannot tell its keys apart");
        Ok(Self { slots: zeroed(slot_bits)?, id_bits, slot_bits })
    }

    /// The same entries in a cache of another size.
    pub fn resized(self, slot_bits: u32, id_bits: u32, budget: &Budget) -> Result<Self, Stop> {
        let resized = Self::new(slot_bits, id_bits)?;
        for (done, (key, result)) in self.entries().enumerate() {
            resized.put(key, result);
            if done % (1 << 16) == 0 {
                budget.check()?;
            }
        }
        Ok(resized)
    }

    pub fn clear(&mut self) {
        self.slots.fill_with(AtomicU64::default);
    }

    #[inline(always)]
    pub fn reader(&self) -> Reader<'_> {
        let factors = [1, 2].map(|ids| SCRAMBLE.wrapping_shl(64_u32.wrapping_sub(self.id_bits.wrapping_mul(ids))));
        Reader { slots: &self.slots, factors, slot_bits: self.slot_bits, id_limit: 1 << self.id_bits }
    }

    #[inline(always)]
    pub fn put(&self, key: Key, result: u32) {
        let reader = self.reader();
        let (slot, tag) = reader.locate(reader.address(key));
        slot.store(tag | (u64::from(result) + 1), Release);
    }

    /// Each key that is remembered, with its result.
    fn entries(&self) -> impl Iterator<Item = (Key, u32)> {
        let mask = (1 << self.id_bits) - 1;
        let entries = (0_u64..).zip(&self.slots).map(|(index, slot)| (index, slot.load(Relaxed)));
        entries.filter(|&(_, entry)| entry != 0).map(move |(index, entry)| {
            let scrambled = index << (64 - self.slot_bits) | (entry & !mask) >> self.slot_bits;
            let key = scrambled.wrapping_mul(UNSCRAMBLE) >> (64 - 2 * self.id_bits);
            ([(key >> self.id_bits) as u32, (key & mask) as u32], (entry & mask) as u32 - 1)
        })
    }
}

/// A scrambled key.
#[derive(Clone, Copy, Default)]
pub struct Address(u64);

/// What it takes to read a cache, in a form that a loop can keep in registers.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    slots: &'a [AtomicU64],
    /// They put two ids side by side at the top of a word, and scramble it.
    factors: [u64; 2],
    slot_bits: u32,
    id_limit: u64,
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn address(self, key: Key) -> Address {
        let [first, second] = [0, 1].map(|index| u64::from(key[index]).wrapping_mul(self.factors[index]));
        Address(first.wrapping_add(second))
    }

    /// The slot of a key, and the rest of the key in the high bits of a word.
    #[inline(always)]
    fn locate(self, Address(address): Address) -> (&'a AtomicU64, u64) {
        let turned = address.rotate_left(self.slot_bits);
        let index = turned as usize & (self.slots.len() - 1);
        (&self.slots[index], turned ^ index as u64)
    }

    #[inline(always)]
    pub fn prefetch(self, address: Address) {
        prefetch(self.locate(address).0);
    }

    #[inline(always)]
    pub fn get(self, address: Address) -> Option<u32> {
        let (slot, tag) = self.locate(address);
        let result = slot.load(Acquire) ^ tag;
        select_unpredictable(result < self.id_limit, result as u32, 0).checked_sub(1)
    }
}
