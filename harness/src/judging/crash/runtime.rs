//! Reads the stack traces of Python, Java, Kotlin, Go and Node.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Crash, Frame};
use crate::build::Program;

const PYTHON_TRACEBACK: &str = "Traceback (most recent call last):";
/// The next two start the trace of a program that was stopped from outside.
const PYTHON_THREAD: &str = "Current thread 0x";
const JAVA_THREADS: &str = "Full thread dump";

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

pub fn read(stderr: &str, program: &Program) -> Option<Crash> {
    static ERROR: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?m)^(?:Exception in thread "[^"]*" (?:java\.\w+\.)?(.*)|panic: (.*)|fatal error: (.*)|(\w*Error\b.*)|(SIGABRT|KEYBOARD_INTERRUPT).*)"#,
        )
    });
    let (error, frames) = if let Some((_, trace)) = stderr.rsplit_once(PYTHON_TRACEBACK) {
        let error = trace.lines().find(|line| !line.is_empty() && !line.starts_with(' '))?;
        (error, python_frames(trace.split(error).next()?).into_iter().rev().collect())
    } else if let Some((_, trace)) = stderr.split_once(PYTHON_THREAD) {
        ("aborted", python_frames(trace.split("\n\n").next()?))
    } else if let Some((_, threads)) = stderr.split_once(JAVA_THREADS) {
        let mut threads = Vec::from_iter(threads.split("\n\n"));
        threads.sort_by_key(|thread| !thread.contains("State: RUNNABLE"));
        ("stopped", threads.into_iter().map(|thread| frames(thread, program)).find(|frames| !frames.is_empty())?)
    } else {
        let found = ERROR.captures(stderr)?;
        let error = found.iter().skip(1).flatten().next()?;
        (error.as_str(), frames(&stderr[error.end()..], program))
    };
    Some(Crash { error: error.trim().to_owned(), frames, ..Crash::default() })
}

fn python_frames(trace: &str) -> Vec<Frame> {
    static FRAME: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?m)^ +File "(.+)", line (\d+),? in (.+)"#));
    let frame = |found: regex_lite::Captures| {
        let function = found[3].trim().replace("<module>", "");
        Some(Frame { path: found[1].into(), line: found[2].parse().ok()?, column: None, function })
    };
    FRAME.captures_iter(trace).filter_map(frame).collect()
}

/// The places `FILE:LINE` in the program's own files. Java gives only a file's name, so the names are compared.
pub fn frames(trace: &str, program: &Program) -> Vec<Frame> {
    static FUNCTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:at|by) (?:0x\w+: )?([\w.:$]+) ?[(<]"));
    static PLACE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^:(\d+)(?::(\d+))?"));
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let copies = program.originals.iter().map(|(copy, original)| (name_of(copy), original));
    let files: Vec<(String, &PathBuf)> =
        copies.chain(program.sources.iter().map(|path| (name_of(path), path))).collect();
    let frame = |text: &str| {
        files.iter().find_map(|(name, path)| {
            let (before, after) =
                text.rsplit_once(name).filter(|(before, _)| before.ends_with(['/', '\\', '(', ' ', '\t']))?;
            let place = PLACE.captures(after)?;
            Some(Frame {
                path: path.to_path_buf(),
                line: place[1].parse().ok()?,
                column: place.get(2).and_then(|column| column.as_str().parse().ok()),
                function: FUNCTION.captures(before).map_or_else(String::new, |found| found[1].to_owned()),
            })
        })
    };
    trace.lines().filter_map(frame).collect()
}
