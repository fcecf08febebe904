//! Where each item is: its class, its chunk, and its place in the class's hot, warm or cold queue.

use foldhash::HashMap;

use super::classes::PAGE;
use super::mover::Reading;
use crate::cache::policy::Chains;
use crate::collections::Id;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Queue {
    Hot,
    Warm,
    Cold,
}

const QUEUES: [Queue; 3] = [Queue::Hot, Queue::Warm, Queue::Cold];
const NO_ITEM: Id = Id::MAX;

// A link's `count` is the item's seat, above two bits for its hits. Its `step` is the second that its age counts from.
const HIT_BITS: u32 = 2;
const FETCHED: u32 = 1;
const ACTIVE: u32 = 2;

#[derive(Default)]
struct Class {
    chunk: u64,
    /// What the chunks of one page hold.
    page_bytes: u64,
    pages: u64,
    used: u64,
    lens: [u64; 3],
    /// The items in the order of their chunks, which has nothing to do with their queues.
    seats: Vec<Id>,
    free_seats: Vec<u32>,
    /// Where the next page to be taken away starts.
    next_seat: usize,
    /// Since the last reading.
    evictions: u64,
}

pub(super) struct Slabs {
    classes: Vec<Class>,
    queues: Chains,
    /// What each item takes that is larger than its class's chunk.
    chained: HashMap<Id, u64>,
    pub(super) items: usize,
    pub(super) second: u64,
}

fn list(class: usize, queue: Queue) -> usize {
    class * QUEUES.len() + queue as usize
}

impl Slabs {
    pub(super) fn new(chunks: &[u64]) -> Self {
        let class = |&chunk: &u64| Class { chunk, page_bytes: PAGE / chunk * chunk, ..Class::default() };
        let (classes, queues) =
            (chunks.iter().map(class).collect(), Chains::new(chunks.len() * QUEUES.len()));
        Self { classes, queues, chained: HashMap::default(), items: 0, second: 0 }
    }

    pub(super) fn reserve(&mut self, keys: usize) {
        self.queues.links.reserve(keys);
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, id: Id) {
        self.queues.links.prefetch(id);
    }

    /// The item must be resident.
    #[inline(always)]
    pub(super) fn place_of(&self, id: Id) -> (usize, Queue) {
        let list = self.queues.list_of(id).expect("the item is resident");
        (list / QUEUES.len(), QUEUES[list % QUEUES.len()])
    }

    pub(super) fn bytes_of(&self, id: Id) -> u64 {
        self.chained.get(&id).copied().unwrap_or(self.classes[self.place_of(id).0].chunk)
    }

    pub(super) fn pages(&self, class: usize) -> u64 {
        self.classes[class].pages
    }

    #[inline(always)]
    pub(super) fn has_room(&self, class: usize, bytes: u64) -> bool {
        let class = &self.classes[class];
        class.used + bytes <= class.pages * class.page_bytes
    }

    pub(super) fn give_page(&mut self, class: usize) {
        self.classes[class].pages += 1;
    }

    pub(super) fn set_pages(&mut self, pages: &[u64]) {
        // No real class has so many, and no count of bytes overflows.
        self.classes.iter_mut().zip(pages).for_each(|(class, &pages)| class.pages = pages.min(1 << 32));
    }

    /// The class may then hold too much: see `next_displaced`.
    pub(super) fn take_page(&mut self, class: usize) {
        self.classes[class].pages -= 1;
    }

    /// An item of a page that was taken away, while the class has no free chunk to move one to.
    pub(super) fn next_displaced(&mut self, class: usize) -> Option<Id> {
        while !self.has_room(class, 0) {
            let Class { seats, next_seat, .. } = &mut self.classes[class];
            let seat = *next_seat % seats.len();
            *next_seat = seat + 1;
            if seats[seat] != NO_ITEM {
                return Some(seats[seat]);
            }
        }
        None
    }

    /// The item must not be resident.
    #[inline(always)]
    pub(super) fn insert(&mut self, id: Id, number: usize, bytes: u64) {
        let class = &mut self.classes[number];
        let seat = class.free_seats.pop().unwrap_or_else(|| {
            class.seats.push(NO_ITEM);
            class.seats.len() as u32 - 1
        });
        class.seats[seat as usize] = id;
        class.used += bytes;
        class.lens[Queue::Hot as usize] += 1;
        if bytes != class.chunk {
            self.chained.insert(id, bytes);
        }
        self.items += 1;
        self.queues.push(list(number, Queue::Hot), id);
        let link = &mut self.queues.links[id];
        (link.count, link.step) = (seat << HIT_BITS, self.second);
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, id: Id) {
        let ((number, queue), seat) = (self.place_of(id), self.queues.links[id].count >> HIT_BITS);
        self.queues.remove(id);
        let chained = if number + 1 == self.classes.len() { self.chained.remove(&id) } else { None };
        let class = &mut self.classes[number];
        class.seats[seat as usize] = NO_ITEM;
        class.free_seats.push(seat);
        class.used -= chained.unwrap_or(class.chunk);
        class.lens[queue as usize] -= 1;
        self.items -= 1;
    }

    /// Makes the item the newest of a queue, and inactive.
    #[inline(always)]
    fn move_to(&mut self, id: Id, to: Queue) {
        let (class, from) = self.place_of(id);
        self.queues.remove(id);
        self.queues.push(list(class, to), id);
        self.queues.links[id].count &= !ACTIVE;
        self.classes[class].lens[from as usize] -= 1;
        self.classes[class].lens[to as usize] += 1;
    }

    #[inline(always)]
    pub(super) fn hit(&mut self, id: Id) {
        let link = &mut self.queues.links[id];
        if link.count & (FETCHED | ACTIVE) != FETCHED {
            link.count |= FETCHED;
            return;
        }
        (link.count, link.step) = (link.count | ACTIVE, self.second);
        if self.place_of(id).1 == Queue::Cold {
            self.move_to(id, Queue::Warm);
        }
    }

    #[inline(always)]
    pub(super) fn tail(&self, class: usize, queue: Queue) -> Option<Id> {
        self.queues.oldest(list(class, queue))
    }

    #[inline(always)]
    fn age(&self, id: Id) -> u64 {
        self.second - self.queues.links[id].step
    }

    #[inline(always)]
    fn cold_age(&self, class: usize) -> u64 {
        self.tail(class, Queue::Cold).map_or(0, |id| self.age(id))
    }

    /// Moves the tail of the hot or the warm queue, if it is due to move, and says whether it was.
    #[inline(always)]
    pub(super) fn move_tail(&mut self, id: Id, class: usize, queue: Queue) -> bool {
        let (lens, cold_age) = (self.classes[class].lens, self.cold_age(class));
        let (fifths, max_age) = if queue == Queue::Hot { (1, cold_age / 5) } else { (2, 2 * cold_age) };
        if self.queues.links[id].count & ACTIVE != 0 {
            self.move_to(id, Queue::Warm);
        } else if 5 * lens[queue as usize] > fifths * lens.iter().sum::<u64>() || self.age(id) > max_age {
            self.move_to(id, Queue::Cold);
        } else {
            return false;
        }
        true
    }

    /// The item that makes way for a new one, if the class has any.
    #[inline(always)]
    pub(super) fn victim(&self, class: usize) -> Option<Id> {
        [Queue::Cold, Queue::Hot, Queue::Warm].into_iter().find_map(|queue| self.tail(class, queue))
    }

    #[inline(always)]
    pub(super) fn count_eviction(&mut self, class: usize) {
        self.classes[class].evictions += 1;
    }

    pub(super) fn read(&mut self, number: usize) -> Reading {
        let (age, class) = (self.cold_age(number), &mut self.classes[number]);
        let has_spare_pages = 2 * (class.pages * class.page_bytes - class.used) > 5 * class.page_bytes;
        Reading { pages: class.pages, has_spare_pages, age, evictions: std::mem::take(&mut class.evictions) }
    }

    pub(super) fn describe(&self, id: Id) -> String {
        let (class, queue) = self.place_of(id);
        let star = if self.queues.links[id].count & ACTIVE != 0 { "*" } else { "" };
        format!("{}{}{star}", class + 1, ["h", "w", "c"][queue as usize])
    }
}
