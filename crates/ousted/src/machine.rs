//! All of the library's `unsafe`: prefetching, instructions chosen at run time, and huge pages.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use bytemuck::Pod;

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
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2<S: ?Sized, R>(state: &mut S, work: impl FnOnce(&mut S) -> R) -> R {
            work(state)
        }
        use std::is_x86_feature_detected as has;
        if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
            // SAFETY: every feature that `with_avx2` enables was just detected.
            return unsafe { with_avx2(state, work) };
        }
    }
    work(state)
}

/// An array that only grows, and whose new items are zero.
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

    fn layout(bytes: usize) -> Layout {
        Layout::from_size_align(bytes, align_of::<T>()).expect("an array fits the address space")
    }

    #[cold]
    fn reallocate(&mut self, needed: usize) {
        let mut bytes = Self::layout(needed).size().max(self.bytes + self.bytes / 4);
        if bytes >= HUGE_PAGE / 4 {
            bytes = bytes.next_multiple_of(HUGE_PAGE);
        }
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
