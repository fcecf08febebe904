#![no_main]

use ousted::Delimiter;
use ousted::cache::{Capacity, PageSize, Points, PolicySpec, Share, Warmup};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = (text.parse::<Capacity>(), text.parse::<PageSize>(), text.parse::<Warmup>());
    let _ = (text.parse::<Points>(), text.parse::<Delimiter>());
    if let Ok(share) = text.parse::<Share>() {
        assert_eq!(share.to_string().parse::<Share>().unwrap(), share);
    }
    if let Ok(policy) = text.parse::<PolicySpec>() {
        assert_eq!(policy.short_name().parse::<PolicySpec>().unwrap().to_string(), policy.to_string());
    }
});
