//! Large arrays that are read at random, where the time goes into waiting for memory.

use std::alloc::{Layout, alloc_zeroed};
use std::sync::atomic::{AtomicU32, AtomicU64};

use nimstrata_core::budget::Stop;

/// A type of which all zero bytes is a value, and that is not empty.
///
/// # Safety
/// Both must be true.
pub unsafe trait Word {}
// SAFETY: it is laid out as an integer.
unsafe impl Word for AtomicU32 {}
// SAFETY: it is laid out as an integer.
unsafe impl Word for AtomicU64 {}

/// `2^bits` zeros, which take memory only once they are used, on huge pages where the system gives them on request.
pub fn zeroed<T: Word>(bits: u32) -> Result<Vec<T>, Stop> {
    let length = 1 << bits;
    let layout = Layout::array::<T>(length).map_err(|_| Stop::Memory)?;
    // SAFETY: the layout is not empty.
    let start = unsafe { alloc_zeroed(layout) };
    if start.is_null() {
        return Err(Stop::Memory);
    }
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let skipped = start.align_offset(HUGE_PAGE);
        let bytes = layout.size().saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if bytes > 0 {
            // SAFETY: the range lies within the allocation, and this advice never changes its contents.
            unsafe { libc::madvise(start.add(skipped).cast(), bytes, libc::MADV_HUGEPAGE) };
        }
    }
    // SAFETY: the global allocator gave this layout, and zeros are values of `T`.
    Ok(unsafe { Vec::from_raw_parts(start.cast(), length, length) })
}

/// Starts to load `value` into the processor's cache.
#[inline(always)]
pub fn prefetch<T>(value: *const T) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has the instruction, and it reads and writes nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(value.cast()) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}
