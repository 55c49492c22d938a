//! Random numbers that are a function of their inputs alone, so that runs repeat on any machine and in any release.

use framewright::Clock;

/// A number from 0 up to 1.
pub(crate) fn unit(seed: u64, index: u64) -> f64 {
    Clock::default().seed(seed).random(index)
}

/// A number from 0 to 1 that glides to a new random value at each whole `time`.
pub(crate) fn drift(seed: u64, time: f64) -> f64 {
    let step = time.floor() as i64 as u64;
    let share = time - time.floor();
    let (from, to) = (unit(seed, step), unit(seed, step.wrapping_add(1)));
    from + (to - from) * share
}
