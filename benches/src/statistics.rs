//! Sums up repeated measurements.

/// The middle one of at least one value, or the greater of the middle two.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
