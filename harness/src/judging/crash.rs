//! Reads the report of a sanitizer or a Rust panic, for the error and the user's own frames.

use std::path::{Path, PathBuf};

use crate::build::Program;
use crate::cache::Scope;
use crate::config::is_header;
use crate::files::{self, Decoding};
use crate::text::{MIB, count, escape, grouped};

/// A trace has up to 255 frames, and a C++ name can take kilobytes.
pub const LONGEST_REPORT: usize = 4 << 20;

/// The memory that a sanitizer needs for its report, in addition to an eighth of what the program uses.
pub const SANITIZER_MEMORY: u64 = 96 * MIB;

const FRAMES_SHOWN: usize = 4;
const LONGEST_TEXT: usize = 200;

pub struct Crash {
    /// The error, and then each frame with its line of source.
    pub text: String,
    /// How many bytes at the end of stderr belong to the report.
    pub report_length: usize,
}

#[derive(PartialEq)]
struct Frame {
    path: PathBuf,
    line: usize,
    function: String,
}

/// `None` unless stderr has a report with a frame in the user's code.
pub fn read(stderr: &[u8], program: &Program, scope: &Scope) -> Option<Crash> {
    let raw_lines = Vec::from_iter(stderr.split_inclusive(|&byte| byte == b'\n'));
    let lines = Vec::from_iter(raw_lines.iter().map(|line| String::from_utf8_lossy(line).trim().to_owned()));
    let (start, error) = (0..lines.len()).find_map(|at| error_at(&lines, at))?;
    let mut frames = first_trace(&lines[start..]);
    frames.retain_mut(|frame| users_file(&frame.path, program, scope).map(|path| frame.path = path).is_some());
    frames.first()?;

    let mut shown = vec![clip(&error)];
    let runs = Vec::from_iter(frames.chunk_by(|a, b| a == b));
    for run in runs.iter().take(FRAMES_SHOWN) {
        let Frame { path, line, function } = &run[0];
        let times = if run.len() > 1 { format!(", {} deep", grouped(run.len())) } else { String::new() };
        shown.push(format!("{}:{line}: in {}{times}", escape::path(path), clip(function)));
        shown.extend(source_line(path, *line).map(|text| format!("    {}", clip(&text))));
    }
    let more: usize = runs.iter().skip(FRAMES_SHOWN).map(|run| run.len()).sum();
    shown.extend((more > 0).then(|| format!("… and {}", count(more, "more call"))));
    Some(Crash { text: shown.join("\n"), report_length: raw_lines[start..].iter().map(|line| line.len()).sum() })
}

/// If line `at` is a report's heading, returns the report's first line number and the error.
fn error_at(lines: &[String], at: usize) -> Option<(usize, String)> {
    let line = &lines[at];
    if let Some((_, error)) = line.split_once(": runtime error: ") {
        return Some((at, without_addresses(error)));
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
    let location = rest()
        .find_map(|line| line.split_once(" is located ")?.1.split([',', '[', '(']).next()?.split(" defined in ").next())
        .filter(|location| !location.starts_with("in stack"));
    let kind = match kind {
        "SEGV" => "invalid memory access",
        "FPE" => "arithmetic error",
        "ILL" => "illegal instruction",
        _ => kind,
    };
    Some((start, Vec::from_iter([kind].into_iter().chain(access).chain(location.map(str::trim))).join(", ")))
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
    let (length, line) = number(&location[..last.0]).unwrap_or(last);
    Some(Frame { path: location[..length].into(), line, function: short_name(function) })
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

/// The file's real path, or `None` if it belongs to a library.
fn users_file(path: &Path, program: &Program, scope: &Scope) -> Option<PathBuf> {
    let was_copied =
        program.originals.iter().find(|(copy, _)| path == copy || scope.is_derived(path) && path.ends_with(copy));
    let path = was_copied.map_or_else(|| files::normalized(&scope.root.join(path)), |(_, original)| original.clone());
    // A program can forge a report, so only source files are ever quoted.
    let is_code = program.language.owns(&path) || is_header(&path);
    let is_users = program.sources.contains(&path) || is_code && path.is_file() && !scope.is_installed(&path);
    is_users.then_some(path)
}

fn source_line(path: &Path, line: usize) -> Option<String> {
    let text = files::read_bytes(path, Decoding::Text, 16 * MIB).ok()?;
    let line = text.split(|&byte| byte == b'\n').nth(line.checked_sub(1)?)?;
    Some(String::from_utf8_lossy(line.trim_ascii()).replace('\t', " "))
}

fn clip(text: &str) -> String {
    let cut = text.char_indices().nth(LONGEST_TEXT);
    escape::line(cut.map_or_else(|| text.to_owned(), |(at, _)| format!("{}…", &text[..at])))
}
