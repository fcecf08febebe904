//! Plain solutions to the three contest problems: read everything, split, parse, standard collections and
//! buffered output. Usage: `plain cache|race|rank FILE`.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, BufWriter, Write};

fn cache(frame_count: usize, pages: impl Iterator<Item = i64>) -> Vec<i64> {
    let (mut frames, mut resident, mut by_count) = (vec![-1; frame_count], HashMap::new(), BTreeSet::new());
    for (time, page) in pages.enumerate() {
        if let Some((count, loaded, frame)) = resident.get_mut(&page) {
            by_count.remove(&(*count, *loaded, *frame));
            *count += 1;
            by_count.insert((*count, *loaded, *frame));
            continue;
        }
        let mut frame = resident.len();
        if frame == frame_count {
            (_, _, frame) = by_count.pop_first().unwrap();
            resident.remove(&frames[frame]);
        }
        frames[frame] = page;
        resident.insert(page, (1u32, time, frame));
        by_count.insert((1, time, frame));
    }
    frames
}

fn race(cars: usize, passers: impl Iterator<Item = i64>) -> Vec<i64> {
    let (mut place, mut at): (Vec<usize>, Vec<usize>) = ((0..cars).collect(), (0..cars).collect());
    let mut distance: Vec<i64> = (0..cars as i64).map(|car| -car).collect();
    for car in passers.map(|car| car as usize - 1) {
        let passed = at[(place[car] + cars - 1) % cars];
        at.swap(place[car], place[passed]);
        place.swap(car, passed);
        distance[car] += 1;
        distance[passed] -= 1;
    }
    at.sort_by_key(|&car| -distance[car]);
    at.iter().take(6).map(|&car| car as i64 + 1).collect()
}

fn rank(size: usize, prefix: impl Iterator<Item = i64>) -> Vec<i64> {
    let mut is_taken = vec![false; size + 1];
    prefix.for_each(|value| is_taken[value as usize] = true);
    (1..=size as i64).filter(|&value| !is_taken[value as usize]).collect()
}

fn main() -> io::Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let text = std::fs::read_to_string(&arguments[2])?;
    let mut numbers = text.split_ascii_whitespace().map(|word| word.parse::<i64>().unwrap());
    let (size, _events) = (numbers.next().unwrap() as usize, numbers.next());
    let answer = match &*arguments[1] {
        "cache" => cache(size, numbers),
        "race" => race(size, numbers),
        _ => rank(size, numbers),
    };
    let mut out = BufWriter::new(io::stdout().lock());
    for (index, number) in answer.iter().enumerate() {
        write!(out, "{}{number}", if index == 0 { "" } else { " " })?;
    }
    writeln!(out)
}
