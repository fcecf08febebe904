//! Arrays kept in memory up to a budget, and in a temporary file beyond it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::sync::Mutex;

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use crate::base::{Error, Result};
use crate::host::HAS_SYSTEM;
use crate::host::machine::{READ_ALIGNMENT, ZeroedVec, array_memory};

/// Where an array was put.
#[derive(Clone, Copy)]
pub(crate) struct Stored<T> {
    is_spilled: bool,
    /// In bytes.
    start: u64,
    len: usize,
    item: PhantomData<T>,
}

impl<T> Default for Stored<T> {
    fn default() -> Self {
        Self { is_spilled: false, start: 0, len: 0, item: PhantomData }
    }
}

#[derive(Default)]
pub(crate) struct Store {
    budget: u64,
    /// From how many bytes on it would rather use the file, if one can be made.
    spills_from: Option<u64>,
    /// Words, so that any array put here is aligned.
    memory: ZeroedVec<u64>,
    /// It has no name, so nothing is left behind however the process ends.
    file: Option<Mutex<File>>,
    /// Takes the file's place where there are no files. A `start` is then an index into this.
    aside: Vec<Vec<u64>>,
}

fn failure(error: io::Error) -> Error {
    Error::io("cannot keep the trace's ids in a temporary file", error, "point TMPDIR at a folder with room")
}

impl Store {
    pub(crate) fn new(budget: u64) -> Self {
        Self { budget, ..Self::default() }
    }

    pub(crate) fn spilling_from(self, bytes: u64) -> Self {
        Self { spills_from: Some(bytes), ..self }
    }

    pub(crate) fn memory_used(&self) -> u64 {
        array_memory(size_of_val(&*self.memory) as u64)
    }

    /// How much more it may come to use.
    pub(crate) fn room_left(&self) -> u64 {
        self.budget - self.memory_used()
    }

    pub(crate) fn put<T: Pod>(&mut self, items: &[T]) -> Result<Stored<T>> {
        let (bytes, used): (&[u8], _) = (cast_slice(items), size_of_val(&*self.memory) as u64);
        if self.spills_from.take_if(|from| HAS_SYSTEM && used >= *from).is_some() && self.make_file().is_ok()
        {
            self.budget = self.memory_used();
        }
        let mut stored = Stored {
            is_spilled: array_memory(used + bytes.len().next_multiple_of(8) as u64) > self.budget,
            start: used,
            len: items.len(),
            item: PhantomData,
        };
        if stored.is_spilled && !bytes.is_empty() && !HAS_SYSTEM {
            stored.start = self.put_aside(bytes)?;
        } else if stored.is_spilled && !bytes.is_empty() {
            self.make_file()?;
            stored.start = self.with_file(|file| {
                let start = file.seek(SeekFrom::End(0))?.next_multiple_of(READ_ALIGNMENT as u64);
                file.seek(SeekFrom::Start(start))?;
                file.write_all(bytes).map(|()| start)
            })?;
        } else {
            stored.is_spilled = false;
            self.memory.grow_to(self.memory.len() + bytes.len().div_ceil(8));
            cast_slice_mut(&mut self.memory)[used as usize..][..bytes.len()].copy_from_slice(bytes);
        }
        Ok(stored)
    }

    fn put_aside(&mut self, bytes: &[u8]) -> Result<u64> {
        let (mut words, len) = (Vec::new(), bytes.len().div_ceil(8));
        let no_room =
            |_| Error::io("cannot keep the trace's ids", io::ErrorKind::OutOfMemory.into(), "read less");
        words.try_reserve_exact(len).map_err(no_room)?;
        words.resize(len, 0);
        cast_slice_mut(&mut words)[..bytes.len()].copy_from_slice(bytes);
        self.aside.push(words);
        Ok(self.aside.len() as u64 - 1)
    }

    /// The array, which is read into `buffer` if it was spilled.
    pub(crate) fn get<'a, T: Pod>(&'a self, stored: Stored<T>, buffer: &'a mut Vec<T>) -> Result<&'a [T]> {
        if !stored.is_spilled {
            let bytes: &[u8] = cast_slice(&self.memory);
            return Ok(cast_slice(&bytes[stored.start as usize..][..stored.len * size_of::<T>()]));
        }
        if !HAS_SYSTEM {
            let bytes: &[u8] = cast_slice(&self.aside[stored.start as usize]);
            return Ok(cast_slice(&bytes[..stored.len * size_of::<T>()]));
        }
        let spare = READ_ALIGNMENT / size_of::<T>();
        buffer.resize(stored.len + spare, T::zeroed());
        let skipped = buffer.as_ptr().align_offset(READ_ALIGNMENT).min(spare);
        let buffer = &mut buffer[skipped..][..stored.len];
        self.with_file(|file| {
            file.seek(SeekFrom::Start(stored.start)).and_then(|_| file.read_exact(cast_slice_mut(buffer)))
        })?;
        Ok(buffer)
    }

    fn make_file(&mut self) -> Result<()> {
        if self.file.is_none() {
            self.file = Some(Mutex::new(tempfile::tempfile().map_err(failure)?));
        }
        Ok(())
    }

    fn with_file<R>(&self, work: impl FnOnce(&mut File) -> io::Result<R>) -> Result<R> {
        let file = self.file.as_ref().expect("something was spilled");
        work(&mut file.lock().unwrap_or_else(|poisoned| poisoned.into_inner())).map_err(failure)
    }
}
