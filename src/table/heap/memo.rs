//! A cache of results that threads share without locks. It may forget, but it never confuses two keys.
//!
//! A key is scrambled by a bijection. Its high bits choose the slot and its low bits are stored there beside the
//! result, so one atomic word identifies the key exactly.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::pages::{prefetch, zeroed};
use crate::budget::{Budget, Stop};

const SCRAMBLE: u64 = 0x9E37_79B9_7F4A_7C15;
const UNSCRAMBLE: u64 = 0xF1DE_83E1_9937_733D;
const _: () = assert!(SCRAMBLE.wrapping_mul(UNSCRAMBLE) == 1);

/// Maps pairs of ids to an id that is not 0.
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
        for (done, (first, second, result)) in self.entries().enumerate() {
            resized.put(first, second, result);
            if done % (1 << 16) == 0 {
                budget.check()?;
            }
        }
        Ok(resized)
    }

    /// The slot of a key, and the rest of the key in the high bits of a word.
    #[inline(always)]
    fn locate(&self, first: u32, second: u32) -> (&AtomicU64, u64) {
        let key = (u64::from(first) << self.id_bits | u64::from(second)) << (64 - 2 * self.id_bits);
        let scrambled = key.wrapping_mul(SCRAMBLE);
        (&self.slots[(scrambled >> (64 - self.slot_bits)) as usize], scrambled << self.slot_bits)
    }

    #[inline(always)]
    pub fn prefetch(&self, first: u32, second: u32) {
        prefetch(self.locate(first, second).0);
    }

    #[inline(always)]
    pub fn get(&self, first: u32, second: u32) -> Option<u32> {
        let (slot, tag) = self.locate(first, second);
        let entry = slot.load(Acquire);
        (entry != 0 && (entry ^ tag) >> self.id_bits == 0).then_some((entry ^ tag) as u32)
    }

    #[inline(always)]
    pub fn put(&self, first: u32, second: u32, result: u32) {
        let (slot, tag) = self.locate(first, second);
        slot.store(tag | u64::from(result), Release);
    }

    /// Each key that is remembered, with its result.
    fn entries(&self) -> impl Iterator<Item = (u32, u32, u32)> {
        let mask = (1 << self.id_bits) - 1;
        let entries = (0_u64..).zip(&self.slots).map(|(index, slot)| (index, slot.load(Relaxed)));
        entries.filter(|&(_, entry)| entry != 0).map(move |(index, entry)| {
            let scrambled = index << (64 - self.slot_bits) | (entry & !mask) >> self.slot_bits;
            let key = scrambled.wrapping_mul(UNSCRAMBLE) >> (64 - 2 * self.id_bits);
            ((key >> self.id_bits) as u32, (key & mask) as u32, (entry & mask) as u32)
        })
    }
}
