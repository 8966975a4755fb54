//! Counts, as people write them.

use anyhow::{Context, Result, ensure};

use crate::life::{Generation, LAST_GENERATION};
use crate::support::{grouped, quoted, short};

/// How often some kind came among so many objects, beside how often it does in a million of Catagolue's.
pub(crate) fn rarity(objects: u64, count: u64, catagolue: Option<f64>) -> String {
    // Rounded to two figures.
    let one_in = |objects: f64| {
        let unit = 10f64.powf(objects.log10().floor() - 1.0);
        format!("1 in {}", short((objects / unit).round() * unit))
    };
    let elsewhere = catagolue.map(|rate| format!("; Catagolue {}", one_in(1e6 / rate))).unwrap_or_default();
    format!("{}{elsewhere}", one_in(objects as f64 / count as f64))
}

/// Reads a count that is written as 1,000 or 2^40 or 1.5e9.
pub(crate) fn parse_count(text: &str) -> Result<u64> {
    let plain = text.replace([',', ' ', '_'], "").to_lowercase();
    let whole = |digits: &str| {
        let is_whole = !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit());
        is_whole.then(|| digits.parse().unwrap_or(u128::MAX))
    };
    let power = |base: u128, exponent: u128| base.saturating_pow(exponent.min(200) as u32);
    let number = || {
        if let Some((base, exponent)) = plain.split_once('^') {
            return Some(power(whole(base)?, whole(exponent)?));
        }
        let Some((mantissa, exponent)) = plain.split_once('e') else { return whole(&plain) };
        let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let zeros = whole(exponent)?.checked_sub(decimals.len() as u128)?;
        Some(whole(&format!("{units}{decimals}"))?.saturating_mul(power(10, zeros)))
    };
    let number =
        number().with_context(|| format!("{} is not a whole number such as 1,000, 2^40 or 1e9", quoted(text)))?;
    ensure!(number <= LAST_GENERATION.into(), "{} is more than {}", quoted(text), grouped(LAST_GENERATION));
    Ok(number as u64)
}

/// Reads a generation. With a sign, it is counted from `now`.
pub(crate) fn parse_generation(text: &str, start: Generation, now: Generation) -> Result<Generation> {
    let generation = match text.trim().split_at_checked(1) {
        Some(("+", count)) => now.checked_add(parse_count(count)?),
        Some(("-", count)) => now.checked_sub(parse_count(count)?),
        _ => Some(parse_count(text)?),
    };
    let possible = generation.filter(|generation| (start..=LAST_GENERATION).contains(generation));
    possible.with_context(|| format!("the generations go from {} to {}", grouped(start), grouped(LAST_GENERATION)))
}

/// Writes a count so that [`parse_count`] can read it. A large power of two is written as one.
pub(crate) fn count_text(count: u64) -> String {
    if count >= 4096 && count.is_power_of_two() { format!("2^{}", count.ilog2()) } else { grouped(count) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_generation_can_be_written_in_many_ways_and_nothing_else_is_one() {
        let read = |text| parse_generation(text, 5, 100).ok();
        let written = ["2^40", "8^3", "1e9", "2.5E3", " 1,000", "+30", "-2^4", "9,007,199,254,740,993"];
        assert_eq!(written.map(read), [1 << 40, 512, 1_000_000_000, 2500, 1000, 130, 84, (1 << 53) + 1].map(Some));
        let wrong = ["", "x", "1.5", "1.25e1", "2^", "2^64", "1e99999999999", "-96", "4", "+-3", "é", "2^-1"];
        assert_eq!(wrong.map(read), [None; 12]);
    }
}
