//! Each policy again, written from its rule over plain vectors, with the oldest page first.

use std::collections::HashMap;

use crate::cache::catalog::info::Settings;
use crate::collections::Id;
use crate::rng::Rng;

#[derive(Clone, Copy, Debug)]
pub(super) struct Access {
    pub(super) id: Id,
    pub(super) weight: u64,
    pub(super) is_write: bool,
}

/// For each request, whether it hit and what it evicted.
pub(super) type Steps = Vec<(bool, Vec<Id>)>;

pub(super) fn run(name: &str, settings: &Settings, capacity: u64, trace: &[Access]) -> Steps {
    let quota = |option| settings.quota(option, capacity) as usize;
    match name {
        "arc" => arc(capacity as usize, trace),
        "2q" => two_q(capacity as usize, quota("in"), quota("ghost"), trace),
        "s3fifo" => s3fifo(capacity, quota("small") as u64, quota("ghost") as u64, trace),
        "lirs" => lirs(capacity as usize, quota("hir"), trace),
        "slru" => tiny_lfu(0, capacity as usize, quota("protected"), trace),
        "wtinylfu" => {
            let main = capacity - quota("window") as u64;
            tiny_lfu(quota("window"), main as usize, settings.quota("protected", main) as usize, trace)
        }
        _ => one_list(name, settings, capacity, trace),
    }
}

fn take(list: &mut Vec<Id>, id: Id) -> bool {
    list.iter().position(|&other| other == id).map(|at| list.remove(at)).is_some()
}

fn each(trace: &[Access], mut access: impl FnMut(usize, Access, &mut Vec<Id>) -> bool) -> Steps {
    let step = |(time, &request)| {
        let mut evicted = Vec::new();
        (access(time, request, &mut evicted), evicted)
    };
    trace.iter().enumerate().map(step).collect()
}

#[derive(Clone, Copy)]
struct Page {
    access: Access,
    loaded: usize,
    used: usize,
    count: u64,
    bit: bool,
    priority: f64,
}

/// The policies that pick a victim from one list of pages, kept in frame order (load order for `sieve`).
fn one_list(name: &str, settings: &Settings, capacity: u64, trace: &[Access]) -> Steps {
    let (mut pages, mut hand, mut age, mut counts) = (Vec::<Page>::new(), 0, 0.0, HashMap::new());
    let mut rng = Rng::new(if name == "random" { settings.number("seed") } else { 0 });
    each(trace, |time, access, evicted| {
        let priority = |count: u64, weight: u64| age + count as f64 * 1e6 / weight as f64;
        if let Some(page) = pages.iter_mut().find(|page| page.access.id == access.id) {
            page.access.is_write |= access.is_write;
            *page = Page {
                used: time,
                count: page.count + 1,
                bit: true,
                priority: priority(page.count + 1, page.access.weight),
                ..*page
            };
            return true;
        }
        if access.weight > capacity {
            return false;
        }
        let keeps = name.ends_with("fu") && settings.is("counts", "keep");
        let count = if keeps { counts.get(&access.id).unwrap_or(&0) + 1 } else { 1 };
        let bit = name == "enhanced-clock" || name == "clock" && settings.is("load-bit", "1");
        let mut new =
            Some(Page { access, loaded: time, used: time, count, bit, priority: priority(1, access.weight) });
        pages.extend(new.take_if(|_| name == "gdsf"));
        let mut frame = None;
        while pages.iter().chain(&new).map(|page| page.access.weight).sum::<u64>() > capacity {
            let least = |key: &dyn Fn(&Page) -> (i64, usize)| {
                (0..pages.len()).min_by_key(|&at| key(&pages[at])).unwrap()
            };
            let tie = |page: &Page| if settings.is("ties", "lru") { page.used } else { page.loaded };
            let next_use = |page: &Page| {
                trace[time..].iter().position(|it| it.id == page.access.id).unwrap_or(trace.len())
            };
            let victim = match name {
                "fifo" => least(&|page| (0, page.loaded)),
                "lifo" => least(&|page| (-(page.loaded as i64), 0)),
                "lru" => least(&|page| (0, page.used)),
                "mru" => least(&|page| (-(page.used as i64), 0)),
                "opt" => least(&|page| (-(next_use(page) as i64), page.loaded)),
                "lfu" => least(&|page| (page.count as i64, tie(page))),
                "mfu" => least(&|page| (-(page.count as i64), tie(page))),
                "gdsf" => least(&|page| (page.priority.to_bits() as i64, page.used)),
                "random" => rng.below(capacity) as usize,
                "clock" | "sieve" => loop {
                    hand %= pages.len();
                    if !std::mem::take(&mut pages[hand].bit) {
                        break hand;
                    }
                    hand += 1;
                },
                "enhanced-clock" => loop {
                    let turn = (0..pages.len()).map(|ahead| (hand + ahead) % capacity as usize);
                    let clean = turn.clone().find(|&at| !pages[at].bit && !pages[at].access.is_write);
                    if let Some(at) = clean.or_else(|| {
                        turn.clone()
                            .find(|&at| !std::mem::take(&mut pages[at].bit) && pages[at].access.is_write)
                    }) {
                        break at;
                    }
                },
                _ => panic!("{name} has no twin"),
            };
            let page = pages.remove(victim);
            evicted.push(page.access.id);
            counts.insert(page.access.id, page.count);
            (age, frame, hand) = (page.priority, Some(victim), victim);
        }
        if name == "sieve" {
            hand = if hand < pages.len() { hand } else { 0 };
            pages.extend(new);
        } else if let Some(new) = new {
            // In bytes a page can fit without a victim. It then goes just behind the hand.
            let at = frame.unwrap_or(if hand == 0 { pages.len() } else { hand });
            pages.insert(at, new);
            hand = if frame.is_some() || hand > 0 { at + 1 } else { 0 };
        }
        false
    })
}

fn arc(c: usize, trace: &[Access]) -> Steps {
    let (mut t1, mut t2, mut b1, mut b2, mut p) = (Vec::new(), Vec::new(), Vec::new(), Vec::new(), 0.0f64);
    each(trace, |_, Access { id, .. }, evicted| {
        if take(&mut t1, id) || take(&mut t2, id) {
            t2.push(id);
            return true;
        }
        let (n1, n2) = (b1.len() as f64, b2.len() as f64);
        let (in_b1, in_b2) = (take(&mut b1, id), take(&mut b2, id));
        if in_b1 {
            p = (p + (n2 / n1).max(1.0)).min(c as f64);
        } else if in_b2 {
            p = (p - (n1 / n2).max(1.0)).max(0.0);
        } else if t1.len() + b1.len() == c && b1.is_empty() {
            evicted.push(t1.remove(0));
        } else if t1.len() + b1.len() == c {
            b1.remove(0);
        } else if t1.len() + t2.len() + b1.len() + b2.len() == 2 * c {
            b2.remove(0);
        }
        if t1.len() + t2.len() == c {
            let from_t1 =
                t2.is_empty() || !t1.is_empty() && (t1.len() as f64 > p || t1.len() as f64 == p && in_b2);
            let (list, ghosts) = if from_t1 { (&mut t1, &mut b1) } else { (&mut t2, &mut b2) };
            evicted.push(list.remove(0));
            ghosts.push(evicted[0]);
        }
        if in_b1 || in_b2 { &mut t2 } else { &mut t1 }.push(id);
        false
    })
}

fn two_q(c: usize, quota: usize, max_ghosts: usize, trace: &[Access]) -> Steps {
    let (mut entry, mut main, mut ghosts) = (Vec::new(), Vec::new(), Vec::new());
    each(trace, |_, Access { id, .. }, evicted| {
        if entry.contains(&id) || take(&mut main, id).then(|| main.push(id)).is_some() {
            return true;
        }
        let was_ghost = take(&mut ghosts, id);
        if entry.len() + main.len() == c && !main.is_empty() && entry.len() <= quota {
            evicted.push(main.remove(0));
        } else if entry.len() + main.len() == c {
            evicted.push(entry.remove(0));
            ghosts.push(evicted[0]);
            ghosts.drain(..ghosts.len().saturating_sub(max_ghosts));
        }
        if was_ghost { &mut main } else { &mut entry }.push(id);
        false
    })
}

fn s3fifo(c: u64, s: u64, ghost_quota: u64, trace: &[Access]) -> Steps {
    type Queue = Vec<(Access, u64)>;
    let (mut small, mut main, mut ghosts, mut has_stepped) =
        (Queue::new(), Queue::new(), Queue::new(), false);
    let weight = |queue: &Queue| queue.iter().map(|(it, _)| it.weight).sum::<u64>();
    each(trace, |_, access, evicted| {
        if let Some((_, counter)) = small.iter_mut().chain(&mut main).find(|(it, _)| it.id == access.id) {
            *counter += 1;
            return true;
        }
        let was_ghost =
            ghosts.iter().position(|(it, _)| it.id == access.id).map(|at| ghosts.remove(at)).is_some();
        if access.weight > s {
            return false;
        }
        while weight(&small) + weight(&main) + access.weight > c {
            has_stepped = true;
            if weight(&main) > c - s || small.is_empty() {
                while main[0].1 > 0 {
                    let (it, counter) = main.remove(0);
                    main.push((it, counter.min(3) - 1));
                }
                evicted.push(main.remove(0).0.id);
                continue;
            }
            while small.first().is_some_and(|&(_, counter)| counter >= 2) {
                main.push((small.remove(0).0, 0));
            }
            if !small.is_empty() {
                evicted.push(small[0].0.id);
                ghosts.extend(Some(small.remove(0)).filter(|(it, _)| it.weight <= ghost_quota));
                while weight(&ghosts) > ghost_quota {
                    ghosts.remove(0);
                }
            }
        }
        if was_ghost || !has_stepped && weight(&small) >= s { &mut main } else { &mut small }
            .push((access, 0));
        false
    })
}

fn lirs(c: usize, hir_frames: usize, trace: &[Access]) -> Steps {
    let (mut stack, mut lir, mut queue, mut gone) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    each(trace, |_, Access { id, .. }, evicted| {
        let is_hit = lir.contains(&id) || queue.contains(&id);
        if !is_hit && lir.len() + queue.len() == c {
            evicted.push(queue.remove(0));
            gone.push(evicted[0]);
        }
        take(&mut queue, id);
        take(&mut gone, id);
        let was_on_stack = take(&mut stack, id);
        stack.push(id);
        if !lir.contains(&id) {
            if was_on_stack || lir.len() < c - hir_frames { &mut lir } else { &mut queue }.push(id);
        }
        if lir.len() > c - hir_frames {
            take(&mut lir, stack[0]);
            queue.push(stack[0]);
        }
        stack.drain(..stack.iter().position(|page| lir.contains(page)).unwrap_or(stack.len()));
        while stack.len() > 2 * c {
            take(&mut stack, gone.remove(0));
        }
        is_hit
    })
}

/// With no window it is `slru`. Exact counters stand in for the sketch, which the tests' few keys do not crowd.
fn tiny_lfu(window_frames: usize, main_frames: usize, protected_quota: usize, trace: &[Access]) -> Steps {
    let (mut window, mut probation, mut protected, mut counts) =
        (Vec::new(), Vec::new(), Vec::new(), HashMap::<Id, u8>::new());
    each(trace, |time, Access { id, .. }, evicted| {
        if time % (10 * (window_frames + main_frames)) == 0 {
            counts.values_mut().for_each(|count| *count /= 2);
        }
        counts.insert(id, counts.get(&id).map_or(1, |count| 15.min(count + 1)));
        if take(&mut probation, id) || take(&mut protected, id) {
            protected.push(id);
            probation.extend(protected.drain(..protected.len().saturating_sub(protected_quota)));
            return true;
        }
        let is_hit = take(&mut window, id);
        window.push(id);
        if window.len() > window_frames {
            let candidate = window.remove(0);
            if probation.len() + protected.len() == main_frames {
                let victim = probation.first().or(protected.first()).copied();
                let victim =
                    victim.filter(|victim| window_frames == 0 || counts[&candidate] > counts[victim]);
                evicted.push(victim.unwrap_or(candidate));
            }
            probation.push(candidate);
            probation.retain(|page| !evicted.contains(page));
            protected.retain(|page| !evicted.contains(page));
        }
        is_hit
    })
}
