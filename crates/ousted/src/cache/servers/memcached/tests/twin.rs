//! memcached's rules, written as plainly as they can be. Times are whole seconds, and no item outgrows a chunk.

use super::super::classes::{PAGE, Sizing};

const HOT: usize = 0;
const WARM: usize = 1;
const COLD: usize = 2;

#[derive(Clone, Copy)]
struct Item {
    key: u64,
    seat: usize,
    since: u64,
    expiry: u64,
    is_fetched: bool,
    is_active: bool,
}

#[derive(Clone, Copy, Default)]
struct Second {
    age: u64,
    evictions: u64,
    all_evictions: u64,
    pages: u64,
    has_grown: bool,
}

#[derive(Default)]
struct Class {
    chunk: u64,
    pages: u64,
    /// From the tail.
    queues: [Vec<Item>; 3],
    seats: usize,
    free_seats: Vec<usize>,
    next_seat: usize,
    evictions: u64,
    seconds: Vec<Second>,
}

impl Class {
    fn items(&self) -> u64 {
        self.queues.iter().map(|queue| queue.len() as u64).sum()
    }

    fn room(&self) -> u64 {
        self.pages * (PAGE / self.chunk)
    }

    fn cold_age(&self, now: u64) -> u64 {
        self.queues[COLD].first().map_or(0, |tail| now - tail.since)
    }

    fn remove(&mut self, is_chosen: impl Fn(&Item) -> bool) {
        for queue in &mut self.queues {
            self.free_seats.extend(queue.extract_if(.., |item| is_chosen(item)).map(|item| item.seat));
        }
    }

    fn tend_tails(&mut self, now: u64) {
        for queue in [COLD, HOT, WARM] {
            while let Some(&tail) = self.queues[queue].first() {
                let (share, factor) = if queue == HOT { (20, 2) } else { (40, 20) };
                let is_due = 100 * self.queues[queue].len() as u64 > share * self.items()
                    || 10 * (now - tail.since) > factor * self.cold_age(now);
                if tail.expiry <= now {
                    self.remove(|item| item.key == tail.key);
                } else if queue != COLD && (tail.is_active || is_due) {
                    self.queues[queue].remove(0);
                    self.queues[if tail.is_active { WARM } else { COLD }]
                        .push(Item { is_active: false, ..tail });
                } else {
                    break;
                }
            }
        }
    }

    fn sum(&self, of: impl Fn(&Second) -> u64) -> u64 {
        self.seconds.iter().rev().take(30).map(of).sum()
    }
}

#[derive(Default)]
pub(super) struct Twin {
    classes: Vec<Class>,
    untaken_pages: u64,
    now: u64,
    pub(super) moves: u64,
    pub(super) freed_pages: u64,
}

impl Twin {
    pub(super) fn new(pages: u64) -> Self {
        let classes = Sizing::default().chunks().into_iter().map(|chunk| Class { chunk, ..Class::default() });
        Self { classes: classes.collect(), untaken_pages: pages, ..Self::default() }
    }

    pub(super) fn delete(&mut self, key: u64) {
        self.classes.iter_mut().for_each(|class| class.remove(|item| item.key == key));
    }

    pub(super) fn get(&mut self, key: u64) -> bool {
        for class in &mut self.classes {
            class.remove(|item| item.key == key && item.expiry <= self.now);
            for queue in [HOT, WARM, COLD] {
                let Some(at) = class.queues[queue].iter().position(|item| item.key == key) else { continue };
                let item = &mut class.queues[queue][at];
                if item.is_fetched && !item.is_active {
                    (item.is_active, item.since) = (queue != COLD, self.now);
                    if queue == COLD {
                        let item = class.queues[COLD].remove(at);
                        class.queues[WARM].push(item);
                    }
                } else {
                    item.is_fetched = true;
                }
                return true;
            }
        }
        false
    }

    pub(super) fn set(&mut self, key: u64, bytes: u64, ttl: u64) {
        self.delete(key);
        let class = self.classes.iter_mut().find(|class| class.chunk >= 59 + bytes).unwrap();
        if class.items() == class.room() && (self.untaken_pages > 0 || class.pages == 0) {
            self.untaken_pages = self.untaken_pages.saturating_sub(1);
            class.pages += 1;
        } else if class.items() == class.room() {
            let victim = *[COLD, HOT, WARM].iter().find_map(|&queue| class.queues[queue].first()).unwrap();
            class.evictions += u64::from(victim.expiry > self.now);
            class.remove(|item| item.key == victim.key);
        }
        let seat = class.free_seats.pop().unwrap_or(class.seats);
        class.seats = class.seats.max(seat + 1);
        let expiry = if ttl == 0 { u64::MAX } else { self.now + ttl };
        class.queues[HOT].push(Item {
            key,
            seat,
            since: self.now,
            expiry,
            is_fetched: false,
            is_active: false,
        });
        class.tend_tails(self.now);
    }

    pub(super) fn next_second(&mut self) {
        self.now += 1;
        let (now, all_evictions) = (self.now, self.classes.iter().map(|class| class.evictions).sum());
        for class in &mut self.classes {
            let is_crawled = |item: &&Item| now.is_multiple_of(10) && item.expiry <= now;
            let mut crawled: Vec<u64> =
                class.queues.iter().flatten().filter(is_crawled).map(|it| it.key).collect();
            crawled.sort_unstable();
            crawled.into_iter().for_each(|key| class.remove(|item| item.key == key));
            class.tend_tails(now);
            let has_grown = class.pages > class.seconds.last().map_or(0, |last| last.pages);
            let (age, evictions) = (class.cold_age(now), std::mem::take(&mut class.evictions));
            class.seconds.push(Second { age, evictions, all_evictions, pages: class.pages, has_grown });
        }
        let Some((from, to)) = self.choose_move() else { return };
        let class = &mut self.classes[from];
        class.pages -= 1;
        while class.items() > class.room() {
            let seat = class.next_seat % class.seats;
            class.next_seat = seat + 1;
            class.remove(|item| item.seat == seat);
        }
        match to {
            Some(to) => (self.classes[to].pages, self.moves) = (self.classes[to].pages + 1, self.moves + 1),
            None => (self.untaken_pages, self.freed_pages) = (self.untaken_pages + 1, self.freed_pages + 1),
        }
    }

    fn choose_move(&self) -> Option<(usize, Option<usize>)> {
        let is_idle = |class: &Class| {
            2 * (class.room() - class.items()) > 5 * (PAGE / class.chunk)
                && class.sum(|it| it.evictions + u64::from(it.has_grown)) == 0
        };
        if let Some(from) = self.classes.iter().position(is_idle) {
            return Some((from, None));
        }
        let is_busy = |class: &Class| {
            class.sum(|it| u64::from(it.evictions > 0)) > 15
                || class.sum(|it| 1_000_000 * it.evictions / it.all_evictions.max(1)) > 30 * 250_000
        };
        let age = |&class: &usize| self.classes[class].sum(|it| it.age) / 30;
        let all = 0..self.classes.len();
        let oldest = all.clone().rev().filter(|&class| self.classes[class].pages > 2).max_by_key(age)?;
        let youngest = all.filter(|&class| is_busy(&self.classes[class])).min_by_key(age)?;
        let is_evicting = self.classes[youngest].seconds.last()?.evictions > 0;
        (self.now > 30 && is_evicting && 10 * age(&youngest) < 8 * age(&oldest))
            .then_some((oldest, Some(youngest)))
    }
}
