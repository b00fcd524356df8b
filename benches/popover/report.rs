//! Figures, and how they stand against their targets.

/// Prints one figure, and says whether it is within `target`.
pub fn report(what: &str, value: f64, target: f64, unit: &str) -> bool {
    let met = value <= target;
    println!("{what}: {value:.2}{unit} (target {target}: {})", if met { "met" } else { "MISSED" });
    met
}

/// The value that `percent` of `values` do not exceed.
pub fn percentile(values: &[f64], percent: usize) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() * percent).div_ceil(100).saturating_sub(1)]
}

/// In milliseconds, the microseconds that follow `words` in each line of `log` that has them.
pub fn logged_times(log: &str, words: &str) -> Vec<f64> {
    let micros = log.split(words).skip(1).map(|rest| rest.split_whitespace().next().unwrap());
    micros.map(|micros| micros.parse::<f64>().unwrap() / 1000.0).collect()
}
