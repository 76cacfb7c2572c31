//! Times and sizes, as people type and read them.

use std::time::Duration;

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

const LONGEST_TIME: Duration = Duration::from_secs(7 * 24 * 3600);
const LARGEST_SIZE: u64 = 1024 * GIB;

fn number_and_unit(text: &str) -> Option<(f64, &str)> {
    let text = text.trim();
    let number = text.trim_end_matches(char::is_alphabetic);
    let value = number.trim_end().replace('_', "").parse().ok()?;
    Some((value, &text[number.len()..]))
}

fn unreadable(text: &str, what: &str, examples: &str) -> String {
    if text.contains(',') {
        format!("the comma in `{text}` could mark decimals or thousands; write {examples}")
    } else {
        format!("`{text}` is not {what}; write {examples}")
    }
}

/// A number without a unit is in seconds.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let fault = || unreadable(text, "a time", "2s, 500ms or 1.5");
    let (value, unit) = number_and_unit(text).ok_or_else(fault)?;
    let seconds = match unit.to_lowercase().as_str() {
        // `256M` is a size.
        _ if unit == "M" => return Err(fault()),
        "ms" | "msec" | "millisecond" | "milliseconds" | "毫秒" => value / 1e3,
        "" | "s" | "sec" | "secs" | "second" | "seconds" | "秒" => value,
        "m" | "min" | "mins" | "minute" | "minutes" => value * 60.0,
        "h" | "hour" | "hours" => value * 3600.0,
        _ => return Err(fault()),
    };
    time_from_seconds(seconds).ok_or_else(|| format!("`{text}` is not between 1 ms and 7 days"))
}

pub fn time_from_seconds(seconds: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(seconds).ok().filter(|time| (Duration::from_millis(1)..=LONGEST_TIME).contains(time))
}

/// A number without a unit is in MiB. `MB` also means MiB, as it does in contests.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let fault = || unreadable(text, "a size", "256MiB, 256MB, 64k or 1G");
    let (value, unit) = number_and_unit(text).ok_or_else(fault)?;
    let scale = match unit.to_lowercase().as_str() {
        "b" | "byte" | "bytes" if value.fract() == 0.0 => 1,
        "k" | "kb" | "kib" | "kilobyte" | "kilobytes" => KIB,
        "" | "m" | "mb" | "mib" | "megabyte" | "megabytes" | "mebibyte" | "mebibytes" => MIB,
        "g" | "gb" | "gib" | "gigabyte" | "gigabytes" => GIB,
        _ => return Err(fault()),
    };
    let bytes = value * scale as f64;
    if (1.0..=LARGEST_SIZE as f64).contains(&bytes) {
        Ok(bytes as u64)
    } else {
        Err(format!("`{text}` is not between 1 byte and 1024 GiB (a bare number is MiB)"))
    }
}

pub fn parse_tolerance(text: &str) -> Result<f64, String> {
    let value = text.trim().parse().ok().filter(|value: &f64| value.is_finite() && *value >= 0.0);
    value.ok_or_else(|| unreadable(text, "a tolerance", "1e-6 or 0.001"))
}

/// The result has whole microseconds, because the kernel reports no more than that.
pub fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}

/// A measured time, to two or three figures.
pub fn show_ms(ms: f64) -> String {
    match ms {
        ..99.95 => format!("{ms:.1} ms"),
        ..999.5 => format!("{ms:.0} ms"),
        _ => format!("{:.2} s", ms / 1e3),
    }
}

/// Shows a limit with all its digits.
pub fn show_limit_ms(ms: f64) -> String {
    if ms < 1e3 { format!("{ms} ms") } else { format!("{} s", ms.round() / 1e3) }
}

pub fn show_time(limit: Duration) -> String {
    show_limit_ms(milliseconds(limit))
}

pub fn show_size(bytes: u64) -> String {
    let units = [(GIB, "GiB"), (MIB, "MiB"), (KIB, "KiB")];
    match units.into_iter().find(|(scale, _)| bytes >= *scale) {
        Some((scale, unit)) if bytes.is_multiple_of(scale) => format!("{} {unit}", bytes / scale),
        Some((scale, unit)) => format!("{:.1} {unit}", bytes as f64 / scale as f64),
        None => count(bytes, "byte"),
    }
}

/// A measured peak. It is always shown in MiB, so that the values in a column are easy to compare.
pub fn show_kib(kib: u64) -> String {
    format!("{:.1} MiB", kib as f64 / 1024.0)
}

/// Adds thousands separators, as in `4,323`.
pub fn grouped(number: impl ToString) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// A number with its noun, as in `1 case` and `2,000 cases`.
pub fn count(number: impl ToString, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_as_people_type_them() {
        for (text, ms) in [("1s", 1000), ("1000 ms", 1000), ("1.5", 1500), (" 2 Seconds", 2000), ("2m", 120_000)] {
            assert_eq!(parse_time(text), Ok(Duration::from_millis(ms)), "{text}");
        }
        for text in ["", "0", "-1", "nan", "inf", "fast", "1 MB", "256M", "1e99"] {
            assert!(parse_time(text).is_err(), "{text}");
        }
        assert!(parse_time("1,5").unwrap_err().contains("comma"));
    }

    #[test]
    fn sizes_are_read_as_people_type_them() {
        for text in ["256", "256MB", "256m", "256 MiB", "262144 KB", "0.25G", "256 megabytes"] {
            assert_eq!(parse_size(text), Ok(256 * MIB), "{text}");
        }
        for text in ["", "0", "-1", "2s", "500ms", "1ks", "1 MBs", "2 bytess", "1.5B", "268435456"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn figures_are_shown_briefly() {
        assert_eq!([0.72, 99.96, 999.6].map(show_ms), ["0.7 ms", "100 ms", "1.00 s"]);
        assert_eq!([1, 1536, 256 * MIB].map(show_size), ["1 byte", "1.5 KiB", "256 MiB"]);
        assert_eq!([0, 999, 4323, 1_000_000].map(grouped), ["0", "999", "4,323", "1,000,000"]);
    }
}
