//! One thread is the slow twin of many.

use std::io::Write;
use std::sync::Arc;

use crate::base::Rng;
use crate::base::testing::Trickle;
use crate::cache::trace::time::clock::Ticks;
use crate::cache::trace::{Trace, TraceOptions};
use crate::{Compression, Input};

/// A file's name, its first lines, its usual lines and its rare ones. `N` is any number, and `T` mostly rises.
type Kind = (&'static str, &'static str, &'static [&'static str], &'static [&'static str]);

const KINDS: &[Kind] = &[
    ("t", "", &["N", "N0000000N", "# c", ""], &["-1", "x y", "07", "0\0"]),
    ("t", "", &["a-key-that-is-long-enough-to-end-a-batch-early-N", "N"], &["x y"]),
    ("t.lis", "", &["N 3 0 0", "N 40 0 0"], &["N 100000 0 0", "N"]),
    ("t.din", "", &["2 aN", "1 bN", "4 0"], &["9"]),
    ("t", "==7== Lackey\n", &["I  00000N,N", " S 00000N,8", "ls: M 00002000,8"], &["?"]),
    ("t", "", &["0x40: R 0xN", "0x44: W 0xN", "RTN: f"], &["0x40: R"]),
    ("t", "", &["T,web,N,Read,N000,N,9", "T,web,1,Write,0,0,9"], &["1e9,web,1,Read,0,1,9"]),
    ("t", "", &["T REST.GET.OBJECT aN 9 0 4", "T REST.HEAD.OBJECT a 9", "T REST.DELETE.OBJECT aN"], &["T"]),
    ("t", "", &["T,kN,3,N,1,get,0", "T,kN,3,N,1,set,N", "T,N,3,0,1,delete,0"], &["T,k,3,4,1,opN,0", "T,k"]),
    (
        "t",
        "",
        &[
            "h - - [01/Mar/2026:10:00:00 +0000] \"GET /N HTTP/1.1\" 200 N",
            "h - - [01/Mar/2026:10:00:01 +0000] \"GET /N? HTTP/1.1\" 304 -",
            "h - - [01/Mar/2026:10:00:01 +0000] \"POST /N HTTP/1.1\" 404 N",
        ],
        &["h - -"],
    ),
    (
        "t",
        "#Fields: cs-method cs-uri-stem sc-status\n",
        &["GET /N 200", "GET /N 404"],
        &["#Fields: cs-uri-stem cs-method sc-status"],
    ),
    (
        "t.csv",
        "time,key,size,op,ttl\n",
        &["T,https://example.com/a/long/path/N,N,get,", "T,N,N,set,N", "T,\"a,N\",N,delete,0", "# c"],
        &["T,\"a\nT,b,1,get,0\n\",1,get,0", "time,key,size,op,ttl", "T,k,1,opN,0", "x,k,1,get,0", "T,\"k"],
    ),
    (
        "t.csv",
        "key,size,op_count,time\n",
        &["kN,N,1,0", "kN,N,N,0"],
        &["Total,N,1,0", "k,1,1,1700000000000", "k,1,1,x"],
    ),
    (
        "t.csv",
        "time,key\n",
        &["3/3/2026 10:00,N"],
        &["13/3/2026 10:00,N", "4/3/2026 10:00,N", "3/13/2026 10:00,N"],
    ),
    (
        "t.csv",
        "method,url,status,size,cache_status\n",
        &["GET,/N,200,N,-", "PUT,/N,200,N,-"],
        &["GET,/N,200,N,HIT"],
    ),
    (
        "t",
        "",
        &["{\"time\": T, \"key\": \"kN\"}", "{\"time\": T, \"key\": [N, N]}", "{\"time\": T, \"key\": []}"],
        &["{\"time\": T, \"key\": N, \"fN\": 1}", "{\"time\": T, \"key\": 1}{\"time\": T, \"key\": 2}", "{"],
    ),
];

fn text_of(&(_, top, usual, rare): &Kind, rng: &mut Rng) -> String {
    let (mut text, has_rare_lines) = (top.to_owned(), rng.below(4) > 0);
    for line in 0..1200 {
        let is_rare = has_rare_lines && line > 300 && rng.below(250) == 0;
        let lines = if is_rare { rare } else { usual };
        let line_text = lines[if line < 3 { 0 } else { rng.below(lines.len() as u64) as usize }];
        let mut before = ' ';
        for (letter, after) in line_text.chars().zip(line_text.chars().skip(1).chain([' '])) {
            match letter {
                'N' if after != ':' => text += &rng.below(30).to_string(),
                'T' if !before.is_alphabetic() && !after.is_alphabetic() => {
                    text += &(line / 9 + rng.below(2)).to_string()
                }
                _ => text.push(letter),
            }
            before = letter;
        }
        text.push('\n');
    }
    text
}

/// All that reading shows, a line for each batch, and whether any work was done ahead.
fn read(input: Input, options: &TraceOptions, batch_len: u64, threads: usize) -> (Vec<String>, bool) {
    let Trace { mut decoder, mut sink, windows, limit, .. } = Trace::open(input, options).unwrap();
    windows.crew.allow(threads, u64::MAX);
    sink.drops_texts = batch_len.is_multiple_of(3);
    sink.clock.ticks = [Ticks::Seconds, Ticks::Moves, Ticks::Changes, Ticks::Records][batch_len as usize % 4];
    let (mut shown, mut requests, mut has_more, mut had_seats) = (Vec::new(), 0, true, false);
    while has_more && requests < limit {
        sink.start(requests, batch_len.min(limit - requests) as usize);
        let filled = decoder.fill(&mut sink);
        had_seats |= Arc::strong_count(&windows.crew) > 1;
        match sink.check_lines().and(filled) {
            Ok(more) => has_more = more,
            Err(error) => return ([shown, vec![error.to_string()]].concat(), had_seats),
        }
        let (keys, it) = (&sink.records.keys, &sink.records.columns);
        let ticks: Vec<_> = it.ticks.iter().map(|tick| (tick.position, tick.time)).collect();
        let columns =
            (&it.sizes, &it.ops, &it.ttls, bytemuck::cast_slice::<_, u8>(&it.entries), &it.details, ticks);
        let names: Vec<_> = (0..keys.len()).map(|index| keys.get(index).to_string()).collect();
        shown.push(format!("{names:?} {:?} {:?} {} {columns:?}", keys.numbers(), keys.load(), keys.memory()));
        requests += keys.len() as u64;
    }
    shown.extend(decoder.notes().into_iter().chain(sink.notes()).map(|note| note.to_string()));
    shown.push(format!("{:?} {:?}", decoder.recorded_hit_ratio(), sink.clock.range()));
    (shown, had_seats)
}

#[test]
fn many_threads_give_the_batches_notes_and_errors_of_one() {
    for (index, kind) in KINDS.iter().enumerate() {
        let mut was_ever_parallel = false;
        for seed in 0..4 {
            let mut rng = Rng::new(100 * index as u64 + seed);
            // A blank line fills the sample, so that later reads are short, and give short blocks.
            let text = text_of(kind, &mut rng);
            let top = text.match_indices('\n').nth(40).unwrap().0;
            let text = [&text[..top], "\n", &" ".repeat(70_000), &text[top..]].concat();
            let options = TraceOptions {
                skip_bad_lines: seed % 2 == 0,
                skip_empty: seed == 2 && [4, 6, 8, 11].contains(&index),
                ..Default::default()
            };
            let (batch_len, read_len) = (20 + rng.below(40), 300 + rng.below(900) as usize);
            let [(one, _), (many, was_parallel)] = [1, 3].map(|threads| {
                read(
                    Input::from_reader(kind.0, Trickle::new(text.clone(), read_len)),
                    &options,
                    batch_len,
                    threads,
                )
            });
            one.iter().zip(&many).for_each(|(one, many)| assert_eq!(one, many, "kind {index}, seed {seed}"));
            assert_eq!(one.len(), many.len());
            was_ever_parallel |= was_parallel;
        }
        assert!(was_ever_parallel, "kind {index}");
    }
}

fn file_of(bytes: &[u8]) -> tempfile::NamedTempFile {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    file
}

#[test]
fn a_limit_leaves_later_lines_uncounted() {
    let file = file_of(
        "1234567\n# a comment that is long, so that few lines fill a block\n".repeat(12_000).as_bytes(),
    );
    let options = TraceOptions { limit: Some(7_000), ..Default::default() };
    let [(one, _), (many, was_parallel)] =
        [1, 3].map(|threads| read(Input::open(file.path()).unwrap(), &options, 500, threads));
    assert!(was_parallel && one == many && one.contains(&"passed over 6,999 comments".into()));
}

#[test]
fn frames_unpack_to_the_same_lines_and_fail_in_the_same_place() {
    let mut rng = Rng::new(1);
    let mut frame = |lines| {
        let mut word = || format!("k{:x}", rng.below(u64::MAX));
        let text: String = (0..lines).map(|_| [(); 12].map(|()| word()).concat() + "\n").collect();
        let mut packed = Vec::new();
        Compression::Zstd.compress(&mut packed, |out| out.write_all(text.as_bytes())).unwrap();
        packed
    };
    let whole = [500, 500, 500, 0, 500, 1500, 500, 500, 500].map(&mut frame).concat();
    let mut damaged = whole.clone();
    damaged[whole.len() - 60_000] ^= 1;
    for (bytes, end) in [(&whole[..], "None"), (&damaged, ""), (&whole[..whole.len() - 9], "cut short")] {
        let file = file_of(bytes);
        let [(one, _), (many, was_parallel)] = [1, 3]
            .map(|threads| read(Input::open(file.path()).unwrap(), &TraceOptions::default(), 500, threads));
        assert!(was_parallel && one == many && one.last().unwrap().contains(end), "{:?}", one.last());
        assert_eq!(one.last().unwrap().starts_with("None"), end == "None");
    }
}
