use super::{Stepped, hit, missed, take};
use crate::cache::policy::{Request, Served};
use crate::collections::Id;

#[derive(Default)]
pub(super) struct Arc {
    c: usize,
    p: f64,
    t1: Vec<Id>,
    t2: Vec<Id>,
    b1: Vec<Id>,
    b2: Vec<Id>,
}

impl Arc {
    pub(super) fn new(capacity: u64) -> Self {
        Self { c: capacity as usize, ..Self::default() }
    }

    fn replace_if_full(&mut self, was_in_b2: bool) -> Option<Id> {
        if self.t1.len() + self.t2.len() < self.c {
            return None;
        }
        let t1_len = self.t1.len() as f64;
        let t1_is_too_long = t1_len > self.p || (t1_len == self.p && was_in_b2);
        if self.t2.is_empty() || (!self.t1.is_empty() && t1_is_too_long) {
            self.b1.push(self.t1.remove(0));
            self.b1.last().copied()
        } else {
            self.b2.push(self.t2.remove(0));
            self.b2.last().copied()
        }
    }
}

impl Stepped for Arc {
    fn access(&mut self, Request { id, .. }: Request) -> Served {
        if take(&mut self.t1, id) || take(&mut self.t2, id) {
            self.t2.push(id);
            return hit();
        }
        let (b1_len, b2_len) = (self.b1.len() as f64, self.b2.len() as f64);
        let was_in_b1 = take(&mut self.b1, id);
        let was_in_b2 = take(&mut self.b2, id);
        let mut victim = None;
        if was_in_b1 {
            self.p = (self.p + (b2_len / b1_len).max(1.0)).min(self.c as f64);
        } else if was_in_b2 {
            self.p = (self.p - (b1_len / b2_len).max(1.0)).max(0.0);
        } else if self.t1.len() + self.b1.len() == self.c && self.b1.is_empty() {
            victim = Some(self.t1.remove(0));
        } else if self.t1.len() + self.b1.len() == self.c {
            self.b1.remove(0);
        } else if self.t1.len() + self.t2.len() + self.b1.len() + self.b2.len() == 2 * self.c {
            self.b2.remove(0);
        }
        let victim = victim.or_else(|| self.replace_if_full(was_in_b2));
        let list = if was_in_b1 || was_in_b2 { &mut self.t2 } else { &mut self.t1 };
        list.push(id);
        missed(victim)
    }

    fn remove(&mut self, id: Id) {
        take(&mut self.t1, id);
        take(&mut self.t2, id);
    }
}
