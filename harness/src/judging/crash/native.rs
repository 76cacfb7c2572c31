//! Reads the report of a sanitizer or of a Rust panic.

use super::{Crash, Frame};

pub fn read(stderr: &[u8]) -> Option<Crash> {
    let raw_lines = Vec::from_iter(stderr.split_inclusive(|&byte| byte == b'\n'));
    let lines = Vec::from_iter(raw_lines.iter().map(|line| String::from_utf8_lossy(line).trim().to_owned()));
    let (start, error) = (0..lines.len()).find_map(|at| error_at(&lines, at))?;
    let mut frames = first_trace(&lines[start..]);
    // A sanitizer gives the column only in its heading.
    if let Some(exact) = lines[start].split_once(": runtime error: ").and_then(|(place, _)| frame("", place)) {
        frames
            .iter_mut()
            .filter(|frame| frame.line == exact.line)
            .take(1)
            .for_each(|frame| frame.column = exact.column);
    }
    // The optimiser can merge calls that panic, and the trace then has no line for them. The heading still has it.
    if let Some(place) = place_of_panic(&lines[start..])
        && !frames.iter().any(|frame| frame.line == place.line && frame.path.ends_with(&place.path))
    {
        frames.insert(0, place);
    }
    let report_length = Some(raw_lines[start..].iter().map(|line| line.len()).sum());
    Some(Crash { error, frames, report_length, ..Crash::default() })
}

fn place_of_panic(report: &[String]) -> Option<Frame> {
    let place = report[0].split_once(" panicked at ")?.1.strip_suffix(':')?;
    frame(report.iter().find_map(|line| Some(line.split_once(": solution::")?.1))?, place)
}

/// If line `at` is a report's heading, returns the report's first line number and the error.
fn error_at(lines: &[String], at: usize) -> Option<(usize, String)> {
    let line = &lines[at];
    if let Some((_, error)) = line.split_once(": runtime error: ") {
        return Some((at, without_addresses(error)));
    } else if line.starts_with("thread '") && line.ends_with(" has overflowed its stack") {
        return Some((at, "stack-overflow".to_owned()));
    } else if line.starts_with("thread '") && line.contains(" panicked at ") {
        let message = lines[at + 1..].iter().take_while(|line| *line != "stack backtrace:").take(3);
        return Some((at, Vec::from_iter(message.cloned()).join(" ")));
    }
    let (_, error) = line.split_once("ERROR: AddressSanitizer: ")?;
    let kind = error.split([':', '(']).next()?.split(" on ").next()?.trim();
    let is_banner = |line: &&String| line.starts_with("=====") || line.starts_with("AddressSanitizer:");
    let start = at - lines[..at].iter().rev().take_while(is_banner).count();
    if kind == "ABRT" {
        return Some(reason_for_abort(&lines[..start]).unwrap_or((start, "aborted".to_owned())));
    }
    let rest = || lines[at..].iter().take_while(|line| !line.starts_with("SUMMARY"));
    let access = rest()
        .find(|line| line.starts_with("READ of") || line.starts_with("WRITE of"))
        .and_then(|line| line.split(" at ").next());
    // An address between two variables is described by each of them, and the nearer one is the one that was meant.
    let distance = |location: &&str| location.split(' ').next().and_then(|bytes| bytes.parse::<u64>().ok());
    let locations = rest().filter_map(|line| {
        line.split_once(" is located ")?.1.split([',', '[', '(']).next()?.split(" defined in ").next()
    });
    let on_stack = || {
        let (variable, remark) = rest().find_map(|line| line.split_once(" <== Memory access"))?;
        let side = if remark.contains("underflows") { "before" } else { "after" };
        Some(format!("just {side} the variable '{}'", variable.split('\'').nth(1)?))
    };
    let location = locations.filter(|location| !location.starts_with("in stack")).min_by_key(distance);
    let location = location.map(|location| location.trim().to_owned()).or_else(on_stack);
    let kind = match kind {
        "SEGV" => "invalid memory access",
        "FPE" => "arithmetic error",
        "ILL" | "TRAP" => "illegal instruction",
        _ => kind,
    };
    Some((start, Vec::from_iter([kind].into_iter().chain(access).chain(location.as_deref())).join(", ")))
}

/// Finds a failed assertion or an uncaught exception near the end of `lines`.
fn reason_for_abort(lines: &[String]) -> Option<(usize, String)> {
    let is_reason = |line: &String| {
        line.contains(": Assertion ") || line.starts_with("terminate called") || line.starts_with("Error: ")
    };
    let at = lines.iter().rposition(is_reason).filter(|at| lines.len() - at < 40)?;
    let reason = match (lines[at].rfind("Assertion "), lines.get(at + 1).and_then(|line| line.strip_prefix("what():")))
    {
        (Some(start), _) => lines[at][start..].to_owned(),
        (None, Some(what)) => {
            format!("uncaught {}: {}", lines[at].split('\'').nth(1).unwrap_or("exception"), what.trim())
        }
        (None, None) => lines[at].clone(),
    };
    Some((at, reason))
}

fn without_addresses(error: &str) -> String {
    let words = error.split(' ').filter(|word| !(word.starts_with("0x") && word.len() > 10));
    Vec::from_iter(words).join(" ")
}

/// The frames that name a line, from `#2 0x1f in NAME PATH:LINE`, or from `2: NAME` with `at PATH:LINE` below it.
fn first_trace(lines: &[String]) -> Vec<Frame> {
    let (mut frames, mut function) = (Vec::new(), None);
    for line in lines {
        let numbered = line.split_once(": ").filter(|(number, _)| number.parse::<u32>().is_ok());
        if let Some((_, rest)) = line.strip_prefix('#').and_then(|rest| rest.split_once(" in ")) {
            function = Some(rest);
            // Both the function's name and the path may contain spaces.
            let splits = rest.match_indices(' ').map(|(at, _)| (&rest[..at], &rest[at + 1..]));
            let after_name = rest.rfind(')').filter(|&at| at + 1 < rest.len()).unwrap_or(0);
            let likely = splits.filter(|(name, _)| name.len() >= after_name).take(3);
            frames.extend(likely.filter_map(|(name, location)| frame(name, location)));
        } else if let Some((_, name)) = numbered {
            function = Some(name);
        } else if let (Some(name), Some(location)) = (function, line.strip_prefix("at ")) {
            frames.extend(frame(name.strip_prefix("solution::").unwrap_or(name), location));
        } else if function.is_some() && !line.starts_with('#') {
            break;
        }
    }
    frames
}

fn frame(function: &str, location: &str) -> Option<Frame> {
    let number = |location: &'_ str| {
        location.rsplit_once(':').and_then(|(start, number)| Some((start.len(), number.parse().ok()?)))
    };
    let last = number(location)?;
    let ((length, line), column) = number(&location[..last.0]).map_or((last, None), |first| (first, Some(last.1)));
    Some(Frame { path: location[..length].into(), line, column, function: short_name(function) })
}

/// Removes argument types and template arguments, which are long and say little.
fn short_name(function: &str) -> String {
    if function.starts_with('<') || function.contains("operator") {
        let name = function.split('(').next().filter(|name| !name.ends_with("operator"));
        return name.unwrap_or("operator()").to_owned();
    }
    let mut depth = 0;
    let is_outside = |c: &char| {
        depth += i32::from(*c == '<') - i32::from(*c == '>');
        depth == 0 && *c != '>'
    };
    function.chars().filter(is_outside).take_while(|&c| c != '(').collect::<String>().trim().to_owned()
}
