//! All of the library's `unsafe`: prefetching, instructions chosen at run time, huge pages, and the allocator.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering};

use bytemuck::Pod;

/// A file should be read to an address that is, modulo this, its place in the file. Some AMD processors copy five
/// times slower to one that is a few bytes out of step, which is where a large allocation starts.
pub(crate) const READ_ALIGNMENT: usize = 64;

/// Asks the processor to start loading `items[index]`. An index out of range is harmless.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch neither faults nor changes memory, at any address.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: PRFM is in the base instruction set, and neither faults nor changes memory.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

/// Runs `work` compiled for AVX2 and the bit instructions, where the processor has them.
/// Only code inlined into `work` gains, so mark the closure `#[inline(always)]`. As an argument, rather
/// than a capture, `state` is known to have no alias, and its fields can stay in registers.
#[inline(always)]
pub(crate) fn with_best_instructions<S: ?Sized, R>(state: &mut S, work: impl FnOnce(&mut S) -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_avx2<S: ?Sized, R>(state: &mut S, work: impl FnOnce(&mut S) -> R) -> R {
            work(state)
        }
        use std::is_x86_feature_detected as has;
        if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt") {
            // SAFETY: every feature that `with_avx2` enables was just detected.
            return unsafe { with_avx2(state, work) };
        }
    }
    work(state)
}

/// The allocator's settings hold for the whole process, so they change only once its `main` has allowed that.
static OWNS_ALLOCATOR: AtomicBool = AtomicBool::new(false);

/// For the command's `main`, and not a public API. Lets runs tune the C library's allocator to keep to a limit.
pub fn claim_allocator() {
    OWNS_ALLOCATOR.store(true, Ordering::Relaxed);
}

/// The address space that the C library sets aside for each new thread, even after `share_one_arena`.
pub(super) fn arena_size() -> u64 {
    if OWNS_ALLOCATOR.load(Ordering::Relaxed) { 0 } else { 64 << 20 }
}

/// Stops the C library from setting aside 64 MiB of address space for each new thread.
pub(super) fn share_one_arena() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if OWNS_ALLOCATOR.load(Ordering::Relaxed) {
        // SAFETY: this only sets a parameter of the allocator, under the allocator's own lock.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

/// From now on, large blocks go back to the system when they are freed. Otherwise the C library keeps up to
/// 64 MiB of them, which is faster, but is memory that no estimate counts.
pub(super) fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if OWNS_ALLOCATOR.load(Ordering::Relaxed) {
        static ONCE: std::sync::Once = std::sync::Once::new();
        // SAFETY: these only set parameters of the allocator and release free pages, under its own locks.
        ONCE.call_once(|| unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10);
            libc::mallopt(libc::M_TRIM_THRESHOLD, 128 << 10);
            libc::malloc_trim(0);
        });
    }
}

/// An array whose memory only grows, and whose new items are zero.
///
/// On Linux a large one lives in huge pages and grows without being copied. That saves most of the
/// kernel time and address translation that a `Vec` costs under random access.
pub(crate) struct ZeroedVec<T: Pod> {
    start: NonNull<T>,
    len: usize,
    /// The size of the allocation, or 0 for none. Every byte of it past `len` items is zero.
    bytes: usize,
}

// SAFETY: the array owns its allocation alone, as a `Vec` does.
unsafe impl<T: Pod + Send> Send for ZeroedVec<T> {}
// SAFETY: a shared reference gives only `&[T]`.
unsafe impl<T: Pod + Sync> Sync for ZeroedVec<T> {}

const HUGE_PAGE: usize = 2 << 20;

/// What a `ZeroedVec` of so many bytes takes. A huge page is taken whole as soon as any of it is touched.
pub(crate) fn array_memory(bytes: u64) -> u64 {
    if bytes >= HUGE_PAGE as u64 / 4 { bytes.next_multiple_of(HUGE_PAGE as u64) } else { bytes }
}

fn is_mapped(bytes: usize) -> bool {
    cfg!(target_os = "linux") && bytes >= HUGE_PAGE
}

impl<T: Pod> ZeroedVec<T> {
    pub(crate) fn new(len: usize) -> Self {
        let mut array = Self::default();
        array.grow_to(len);
        array
    }

    /// Makes the array at least `len` items long.
    #[inline]
    pub(crate) fn grow_to(&mut self, len: usize) {
        let needed = len.saturating_mul(size_of::<T>());
        if needed > self.bytes {
            self.reallocate(needed);
        }
        self.len = self.len.max(len);
    }

    /// Drops the items from `len` on, and keeps their memory.
    pub(crate) fn truncate(&mut self, len: usize) {
        self[len..].fill(T::zeroed());
        self.len = len;
    }

    fn layout(bytes: usize) -> Layout {
        Layout::from_size_align(bytes, align_of::<T>()).expect("an array fits the address space")
    }

    #[cold]
    fn reallocate(&mut self, needed: usize) {
        let ample = Self::layout(needed).size().max(self.bytes + self.bytes / 8);
        // The spare part must not be what brings an array into huge pages, or `array_memory` would be wrong.
        let bytes =
            array_memory(if needed < HUGE_PAGE / 4 { ample.min(HUGE_PAGE / 4 - 1) } else { ample } as u64)
                as usize;
        let or_abort = |start: *mut T| {
            NonNull::new(start).unwrap_or_else(|| alloc::handle_alloc_error(Self::layout(bytes)))
        };
        #[cfg(target_os = "linux")]
        if is_mapped(self.bytes) {
            // SAFETY: `start` and `bytes` are exactly a mapping of ours, and `&mut self` rules out any
            // reference into it. The kernel keeps its contents and zeroes what it adds.
            let moved =
                unsafe { libc::mremap(self.start.as_ptr().cast(), self.bytes, bytes, libc::MREMAP_MAYMOVE) };
            self.start =
                or_abort(if moved == libc::MAP_FAILED { std::ptr::null_mut() } else { moved.cast() });
            self.bytes = bytes;
            return;
        }
        let mut larger = Self { start: or_abort(Self::allocate(bytes)), len: self.len, bytes };
        larger.copy_from_slice(self);
        *self = larger;
    }

    /// Zeroed memory, or null.
    fn allocate(bytes: usize) -> *mut T {
        #[cfg(target_os = "linux")]
        if is_mapped(bytes) {
            let (access, kind) =
                (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
            // SAFETY: a new anonymous mapping aliases nothing, and is zeroed and aligned to a page, which
            // is more than any `T` here needs. The advice changes no contents, and may fail harmlessly.
            return unsafe {
                let start = libc::mmap(std::ptr::null_mut(), bytes, access, kind, -1, 0);
                if start == libc::MAP_FAILED {
                    return std::ptr::null_mut();
                }
                libc::madvise(start, bytes, libc::MADV_HUGEPAGE);
                start.cast()
            };
        }
        // SAFETY: `bytes` is above the old size, so it is not zero.
        unsafe { alloc::alloc_zeroed(Self::layout(bytes)).cast() }
    }
}

impl<T: Pod> Default for ZeroedVec<T> {
    fn default() -> Self {
        Self { start: NonNull::dangling(), len: 0, bytes: 0 }
    }
}

impl<T: Pod> Drop for ZeroedVec<T> {
    fn drop(&mut self) {
        if is_mapped(self.bytes) {
            #[cfg(target_os = "linux")]
            // SAFETY: an allocation of this size is a mapping of ours, and nothing uses it again.
            unsafe {
                libc::munmap(self.start.as_ptr().cast(), self.bytes);
            }
        } else if self.bytes > 0 {
            // SAFETY: an allocation of this size came from `alloc_zeroed`, with this layout.
            unsafe { alloc::dealloc(self.start.as_ptr().cast(), Self::layout(self.bytes)) }
        }
    }
}

impl<T: Pod> Deref for ZeroedVec<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `len` items lie within the allocation, and any bytes, zeros included, are a valid `Pod`.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }
}

impl<T: Pod> DerefMut for ZeroedVec<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes the access exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}

/// Lets a test measure what its own thread allocates.
#[cfg(test)]
pub(crate) mod measured {
    use std::alloc::{GlobalAlloc, Layout, System};
    use std::cell::Cell;

    thread_local! {
        static HELD: Cell<isize> = const { Cell::new(0) };
        static PEAK: Cell<isize> = const { Cell::new(0) };
    }

    /// The most bytes that `work` holds at once, apart from arrays large enough for huge pages.
    pub(crate) fn peak_of(work: impl FnOnce()) -> u64 {
        HELD.set(0);
        PEAK.set(0);
        work();
        PEAK.get() as u64
    }

    fn count(change: isize) {
        HELD.set(HELD.get() + change);
        PEAK.set(PEAK.get().max(HELD.get()));
    }

    struct Counting;

    #[global_allocator]
    static COUNTING: Counting = Counting;

    // SAFETY: every call goes on to the system's allocator as it came, and counting never allocates.
    unsafe impl GlobalAlloc for Counting {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            count(layout.size() as isize);
            // SAFETY: as above.
            unsafe { System.alloc(layout) }
        }

        unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
            count(layout.size() as isize);
            // SAFETY: as above.
            unsafe { System.alloc_zeroed(layout) }
        }

        unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
            count(size as isize - layout.size() as isize);
            // SAFETY: as above.
            unsafe { System.realloc(start, layout, size) }
        }

        unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
            count(-(layout.size() as isize));
            // SAFETY: as above.
            unsafe { System.dealloc(start, layout) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growing_keeps_old_items_and_zeroes_new_ones() {
        let mut array = ZeroedVec::<u64>::default();
        let lens = [1, 2, 1000, 70_000, 300_000, 2_000_000];
        for len in lens {
            array.grow_to(len);
            assert_eq!((array.len(), array[len - 1]), (len, 0));
            array[len - 1] = len as u64;
        }
        array.grow_to(5);
        assert!(lens.iter().all(|&len| array[len - 1] == len as u64));
    }
}
