//! The last lines of a dialogue.

use std::collections::VecDeque;

use crate::process::running;
use crate::text::escape;

#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    Solution,
    Interactor,
}

impl Speaker {
    fn label(self) -> &'static str {
        if self == Self::Solution { "solution   >" } else { "interactor <" }
    }
}

#[derive(Default)]
pub struct Transcript {
    /// The whole dialogue is also printed to the judge's stdout, as it arrives.
    is_shown: bool,
    lines: VecDeque<(Speaker, Vec<u8>)>,
    /// The speaker of the last line, if that line has not ended.
    unfinished: Option<Speaker>,
    is_cut: bool,
}

impl Transcript {
    const LINES: usize = 12;
    const LONGEST_LINE: usize = 200;

    pub fn new(is_shown: bool) -> Self {
        Self { is_shown, ..Self::default() }
    }

    pub fn push(&mut self, speaker: Speaker, bytes: &[u8]) {
        let mut shown = Vec::new();
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let starts_line = self.unfinished != Some(speaker);
            if self.is_shown {
                let interruption = if self.unfinished.is_some() { "\n" } else { "" };
                let label = if starts_line { format!("{interruption}{} ", speaker.label()) } else { String::new() };
                shown.extend([label.as_bytes(), piece].concat());
            }
            if starts_line {
                self.is_cut |= self.lines.len() == Self::LINES && self.lines.pop_front().is_some();
                self.lines.push_back((speaker, Vec::new()));
            }
            let (_, text) = self.lines.back_mut().expect("there is a line");
            self.unfinished = (!piece.ends_with(b"\n")).then_some(speaker);
            text.extend(piece.iter().filter(|&&byte| byte != b'\n').take(Self::LONGEST_LINE - text.len()));
        }
        if !shown.is_empty() {
            running::show(std::io::stdout(), &shown);
        }
    }

    pub fn show(&self) -> String {
        let lines = self.lines.iter().map(|(speaker, text)| {
            let ellipsis = if text.len() == Self::LONGEST_LINE { "…" } else { "" };
            format!("{} {}{ellipsis}", speaker.label(), escape::line(text))
        });
        self.is_cut.then(|| "…".to_owned()).into_iter().chain(lines).collect::<Vec<_>>().join("\n")
    }
}
