//! Times a FIFO cache on the library's own queue or on `VecDeque`, and prints its misses and its seconds.
//! Usage: `queue ours|vecdeque FILE FRAMES`, where FILE holds little-endian 32-bit ids.

use std::collections::VecDeque;
use std::mem::ManuallyDrop;
use std::time::Instant;

// The queue is private to the library, so its file is compiled here, with the two names that it imports.
#[allow(dead_code, reason = "a FIFO cache only pushes and pops")]
#[path = "../../../crates/ousted/src/cache/policy/parts/queue.rs"]
mod queue;
mod collections {
    pub type Id = u32;
}
const VICTIM_DISTANCE: usize = 8;

struct Fifo<Q> {
    queue: Q,
    is_resident: Vec<bool>,
    free_frames: u64,
}

/// As in the library's driver, the cache is a local variable that a panic does not drop. Its fields then stay in
/// registers, unless a call is given a reference to one.
#[inline(never)]
fn fifo_misses<Q: Default>(
    ids: &[u32],
    frames: u64,
    push: impl Fn(&mut Q, u32),
    pop: impl Fn(&mut Q) -> Option<u32>,
) -> (u64, f64) {
    let is_resident = vec![false; ids.iter().max().map_or(0, |&id| id as usize + 1)];
    let mut fifo = ManuallyDrop::new(Fifo { queue: Q::default(), is_resident, free_frames: frames });
    let (mut misses, start) = (0, Instant::now());
    for &id in ids {
        if fifo.is_resident[id as usize] {
            continue;
        }
        if fifo.free_frames > 0 {
            fifo.free_frames -= 1;
        } else {
            let victim = pop(&mut fifo.queue).expect("the cache is full");
            fifo.is_resident[victim as usize] = false;
        }
        push(&mut fifo.queue, id);
        fifo.is_resident[id as usize] = true;
        misses += 1;
    }
    (misses, start.elapsed().as_secs_f64())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let ids: Vec<u32> =
        std::fs::read(&arguments[2])?.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let frames = arguments[3].parse()?;
    let (misses, seconds) = match &*arguments[1] {
        "ours" => fifo_misses(&ids, frames, queue::Queue::push_back, queue::Queue::pop_front),
        _ => fifo_misses(&ids, frames, VecDeque::push_back, VecDeque::pop_front),
    };
    println!("{misses} {seconds}");
    Ok(())
}
