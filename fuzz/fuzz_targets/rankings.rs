#![no_main]

use ousted::Input;
use ousted::rank::{Missing, Order, Ranking, RankingOptions, compare, complete};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for (name, order) in
        [("t", None), ("t.csv", Some(Order::Rank("rank".into()))), ("t", Some(Order::Score("2".into())))]
    {
        let mut options = RankingOptions::default();
        options.order = order;
        let Ok(ranking) = Ranking::read(Input::from_bytes(name, data), &options) else { continue };
        assert!(compare(&ranking, &ranking, Missing::Refuse).ok().is_none_or(|pairs| pairs.discordant == 0));
        let other = Ranking::from_list("other", ["d2", "a", "d1"]).unwrap();
        for missing in [Missing::Common, Missing::Last] {
            let Ok(pairs) = compare(&ranking, &other, missing) else { continue };
            assert!(pairs.moved_most.iter().all(|it| it.first != it.second));
        }
        assert!(complete(&ranking, &ranking).ok().is_none_or(|finished| finished.inversions == 0));
    }
});
