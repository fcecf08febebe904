//! The table of keys against a standard map.

use std::collections::{HashMap, HashSet};

use super::*;
use crate::base::Rng;

#[test]
fn ids_equal_those_from_a_standard_map() {
    let mut rng = Rng::new(1);
    let texts: Vec<String> = (0..900).map(|n| n.to_string().repeat(1 + n % 7)).collect();
    let (mut table, mut twin, mut ids) = (KeyTable::default(), HashMap::new(), Vec::new());
    for round in 0..40 {
        let mut batch = KeyBatch::default();
        let mut expected = Vec::new();
        for _ in 0..rng.below(300) {
            let n = rng.below(900);
            let is_text = round % 2 == 0 && rng.below(2) == 0;
            let key = if is_text { Key::Text(texts[n as usize].as_bytes()) } else { Key::Number(n) };
            batch.push(key);
            let next = twin.len() as Id;
            expected.push(*twin.entry(key).or_insert(next));
        }
        table.assign(&batch, &mut ids).unwrap();
        assert_eq!(ids, expected);
    }
    assert_eq!(table.entries().collect::<HashMap<_, _>>(), twin);
    let names = table.into_names();
    assert!(twin.iter().all(|(&key, &id)| names.get(id) == key));
}

#[test]
fn leaves_give_the_same_ids_whatever_ends_them() {
    let ends: [fn(&mut KeyTable, &mut KeyBatch); 4] = [
        |_, _| {},
        |table, _| table.drop_leaves(),
        |_, batch| batch.push(Key::Number(u64::MAX)),
        |_, batch| batch.push(Key::Text(b"a")),
    ];
    for (seed, end) in ends.into_iter().enumerate() {
        let mut rng = Rng::new(seed as u64);
        let (mut table, mut twin, mut ids) = (KeyTable::with_leaves(), HashMap::new(), Vec::new());
        for round in 0..20 {
            let mut batch = KeyBatch::default();
            batch.extend((0..rng.below(300)).map(|_| rng.below(500 * (round + 1))));
            if round == 10 {
                end(&mut table, &mut batch);
            }
            table.assign(&batch, &mut ids).unwrap();
            for (index, &id) in ids.iter().enumerate() {
                let next = twin.len() as Id;
                assert_eq!(id, *twin.entry(batch.get(index).to_string()).or_insert(next));
            }
            assert_eq!((table.len(), table.id_bound()), (twin.len(), twin.len()));
        }
        assert_eq!(table.leaves.is_some(), seed == 0);
        assert_eq!(table.entries().map(|(key, id)| (key.to_string(), id)).collect::<HashMap<_, _>>(), twin);
        let names = table.into_names();
        assert!(twin.iter().all(|(key, &id)| names.get(id).to_string() == *key));
    }
}

#[test]
fn kept_keys_keep_their_ids_and_new_keys_take_the_lowest_free_ones() {
    let mut rng = Rng::new(2);
    let texts: Vec<String> = (0..600).map(|n| n.to_string().repeat(1 + n % 7)).collect();
    let (mut table, mut twin, mut ids) = (KeyTable::default(), HashMap::<Key<'_>, Id>::new(), Vec::new());
    let mut nameless = KeyTable::default().dropping_texts();
    for _ in 0..60 {
        let (mut batch, mut expected) = (KeyBatch::default(), Vec::new());
        let taken: HashSet<Id> = twin.values().copied().collect();
        let mut free_ids = (0..).filter(|id| !taken.contains(id));
        for _ in 0..rng.below(400) {
            let n = rng.below(1200);
            let key = texts.get(n as usize).map_or(Key::Number(n), |text| Key::Text(text.as_bytes()));
            batch.push(key);
            expected.push(*twin.entry(key).or_insert_with(|| free_ids.next().unwrap()));
        }
        table.assign(&batch, &mut ids).unwrap();
        assert_eq!(ids, expected);
        nameless.assign(&batch, &mut ids).unwrap();
        assert_eq!(ids, expected);

        let in_use: HashSet<Id> = twin.values().copied().collect();
        let is_kept: Vec<bool> =
            (0..table.id_bound() as Id).map(|id| in_use.contains(&id) && rng.below(4) > 0).collect();
        twin.retain(|_, id| is_kept[*id as usize]);
        table.retain(is_kept.clone());
        nameless.retain(is_kept);
        assert_eq!(nameless.words().collect::<HashSet<_>>(), table.words().collect());
        assert_eq!(table.entries().collect::<HashMap<_, _>>(), twin);
    }
}

#[test]
fn texts_with_one_hash_keep_their_own_ids() {
    let mut table = KeyTable::default();
    let ids = ["a", "b", "c", "b", "a", "c"].map(|text| table.id_of_text(text.as_bytes(), 7));
    assert_eq!(ids, [0, 1, 2, 1, 0, 2]);
}

#[test]
fn every_part_of_a_fingerprint_tells_keys_apart() {
    let mut table = BucketTable::<Fingerprints>::default();
    let prints = [(1, 1), (2, 1), (1 << 32 | 1, 1), (1, 3)].map(|(hash, check)| Fingerprint { hash, check });
    assert!((0..).zip(prints).all(|(id, print)| table.get_or_insert(print, id).is_none()));
    assert!((0..).zip(prints).all(|(id, print)| table.get_or_insert(print, 9) == Some(id)));
}
