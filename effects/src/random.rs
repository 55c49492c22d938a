//! Random numbers that are a function of their inputs alone, so that runs repeat on any machine and in any release.

/// A number from 0 up to 1: output `index` of the SplitMix64 sequence that starts at `seed`.
pub(crate) fn unit(seed: u64, index: u64) -> f64 {
    let state = seed.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let mixed = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    ((mixed ^ (mixed >> 31)) >> 11) as f64 / (1_u64 << 53) as f64
}

/// A number from 0 to 1 that glides to a new random value at each whole `time`.
pub(crate) fn drift(seed: u64, time: f64) -> f64 {
    let (step, share) = (time.floor() as i64 as u64, time - time.floor());
    let (from, to) = (unit(seed, step), unit(seed, step.wrapping_add(1)));
    from + (to - from) * share
}
