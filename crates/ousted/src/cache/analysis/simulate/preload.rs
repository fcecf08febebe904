//! Starting a replay with pages already in the frames, as many exercises do.

use std::sync::Arc;

use foldhash::HashMap;

use super::page_list::{ListedPage, resident_pages};
use crate::base::{Error, Result, Setting, a_few, counted, message, quote};
use crate::cache::catalog::PolicySpec;
use crate::cache::policy::{Request, StartingPage};
use crate::cache::registry::policies;
use crate::cache::replay::{Job, Recording};
use crate::cache::trace::TraceSummary;
use crate::cache::types::{Capacity, Model, ReplayOptions, Unit};
use crate::collections::{Id, Key, KeyNames};
use crate::input::scan::{canonical_decimal, without_hex_prefix};

/// The pages that the frames start with, earliest loaded first.
pub(crate) struct Preload {
    pub(crate) listed: Vec<ListedPage>,
    /// The same pages as a policy sees them. Empty until they are placed in a recording.
    pub(crate) pages: Arc<[StartingPage]>,
}

impl Preload {
    /// Takes the resident pages out of the options, and refuses what cannot start with them.
    pub(crate) fn take(
        options: &mut ReplayOptions,
        policies: &[PolicySpec],
        trace: &TraceSummary,
    ) -> Result<Option<Self>> {
        let Some(listed) = resident_pages(options)? else { return Ok(None) };
        options.resident = None;
        options.last_used = None;
        if options.sample.is_some() {
            let cause = message!("a sample would leave out some of the pages of ", Setting::Resident);
            return Err(Error::usage(cause, message!("leave out ", Setting::Sample)));
        }
        if trace.model == Model::Kv {
            let cause =
                message!(Setting::Resident, " is for the page model, and this trace is under the kv model");
            return Err(Error::usage(cause, message!("fill the cache with ", Setting::Warmup, " instead")));
        }
        let is_address = |page: &&ListedPage| without_hex_prefix(page.key.as_bytes()).is_some();
        if let Some(page) = listed.iter().find(is_address).filter(|_| trace.is_of_memory) {
            let cause = message!(Setting::Resident, format!(" lists {}, an address", quote(&page.key)));
            return Err(Error::usage(
                cause,
                "give its page's number in decimal: the address over the page size",
            ));
        }
        if let Some(unable) = policies.iter().find(|policy| !policy.can_preload()) {
            return Err(cannot_preload(unable));
        }
        options.needs_every_key = true;
        Ok(Some(Self { listed, pages: Arc::new([]) }))
    }

    /// Refuses a job that has no frame for some page. A share must have been worked out by now.
    fn check_fits(&self, job: &Job) -> Result<()> {
        let pages = self.listed.len() as u64;
        if job.unit == Unit::Bytes {
            let cause = message!(
                "the pages of ",
                Setting::Resident,
                " have no sizes, so they fit no capacity in bytes"
            );
            return Err(Error::usage(cause, "give the capacity as a number of frames"));
        }
        if job.capacity < pages {
            let cause =
                format!(" lists {pages} pages, which do not fit in {}", counted(job.capacity, "frame"));
            let cure = message!("give ", Setting::Capacity.to(pages), " or more, or list fewer pages");
            return Err(Error::usage(message!(Setting::Resident, cause), cure));
        }
        Ok(())
    }

    /// Has each job start with the pages. The recording's window must be known.
    pub(crate) fn apply(
        &mut self,
        jobs: &mut [Job],
        recording: &mut Recording,
        names: &KeyNames,
    ) -> Result<()> {
        jobs.iter().try_for_each(|job| self.check_fits(job))?;
        let first_requests = self.first_requests(recording, names)?;
        let shift = self.listed.len() as u64;
        let (mut pages, mut never_requested) = (Vec::new(), Vec::new());
        for ((page, first), step) in self.listed.iter().zip(first_requests).zip(1..) {
            let id = first.map(|request| request.id).unwrap_or_else(|| {
                let unused_id = recording.summary.distinct_keys as usize + never_requested.len();
                never_requested.push(&page.key);
                unused_id as Id
            });
            // The page was there before its first request, so that is no cold miss.
            if first.is_some_and(|request| request.step > recording.window.warmup) {
                recording.window.cold_misses -= 1;
            }
            let next_use = first.map(|request| request.step + shift);
            let load = Request { step, next_use, is_write: page.is_dirty, ..Request::new(id) };
            pages.push(StartingPage { load, last_use: page.last_use, is_used: page.is_used });
        }
        // It may be that the two lists spell a page differently.
        if never_requested.len() == pages.len() {
            recording
                .summary
                .note(format!("resident at the start, but never requested: {}", a_few(never_requested, 5)));
        }
        self.pages = pages.into();
        jobs.iter_mut().for_each(|job| job.series.start = Some(Arc::clone(&self.pages)));
        Ok(())
    }

    /// The trace's first request for each page, if it has one.
    fn first_requests(&self, recording: &Recording, names: &KeyNames) -> Result<Vec<Option<Request>>> {
        let keys = self.listed.iter().map(|page| page.key.as_bytes());
        let places: HashMap<Key<'_>, usize> =
            keys.map(|text| canonical_decimal(text).map_or(Key::Text(text), Key::Number)).zip(0..).collect();
        let (mut firsts, mut keys_seen) = (vec![None; self.listed.len()], 0);
        recording.for_each_batch(u64::MAX, |batch| {
            for (&id, step) in batch.ids.iter().zip(batch.start + 1..) {
                // Ids are given out in order.
                if id == keys_seen {
                    keys_seen += 1;
                    if let Some(&place) = places.get(&names.get(id)) {
                        firsts[place] = Some(Request { step, ..Request::new(id) });
                    }
                }
            }
            Ok(())
        })?;
        Ok(firsts)
    }

    /// The start in words, as an exercise would state it.
    pub(crate) fn description(&self) -> String {
        let list = |pages: &[&ListedPage]| pages.iter().map(|page| &*page.key).collect::<Vec<_>>().join(", ");
        let those = |is_one: fn(&&ListedPage) -> bool| self.listed.iter().filter(is_one).collect::<Vec<_>>();
        let mut by_last_use = those(|_| true);
        by_last_use.sort_by_key(|page| page.last_use);
        let facts = [
            ("Resident at the start, earliest loaded first", those(|_| true)),
            ("Least recently used first", by_last_use),
            ("Dirty", those(|page| page.is_dirty)),
            ("Use bit clear", those(|page| !page.is_used)),
        ];
        let stated = facts.iter().filter(|(_, pages)| !pages.is_empty());
        stated.map(|(fact, pages)| format!("{fact}: {}.", list(pages))).collect::<Vec<_>>().join(" ")
    }
}

/// The capacity at which the options' resident pages fill every frame, if there are any.
pub(crate) fn full_frames(options: &ReplayOptions) -> Result<Option<Capacity>> {
    Ok(resident_pages(options)?.map(|pages| Capacity::Objects(pages.len() as u64)))
}

fn cannot_preload(policy: &PolicySpec) -> Error {
    let is_able = |name: &&str| name.parse().is_ok_and(|policy: PolicySpec| policy.can_preload());
    let able: Vec<&str> = policies().iter().map(|info| info.name).filter(is_able).collect();
    let cause = message!(policy.short_name(), " keeps state that ", Setting::Resident, " cannot describe");
    Error::usage(
        cause,
        format!("choose from {}, with no admission option, ways or allocate", able.join(", ")),
    )
}
