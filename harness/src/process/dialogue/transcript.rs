//! The last lines of a dialogue.

use std::collections::VecDeque;

use crate::model::escape;

#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    Solution,
    Interactor,
}

#[derive(Default)]
pub struct Transcript {
    lines: VecDeque<Line>,
    is_cut: bool,
}

struct Line {
    speaker: Speaker,
    text: Vec<u8>,
    is_finished: bool,
}

impl Transcript {
    const LINES: usize = 12;
    const LONGEST_LINE: usize = 200;

    pub fn push(&mut self, speaker: Speaker, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.lines.back().is_none_or(|line| line.speaker != speaker || line.is_finished) {
                self.is_cut |= self.lines.len() == Self::LINES && self.lines.pop_front().is_some();
                self.lines.push_back(Line { speaker, text: Vec::new(), is_finished: false });
            }
            let line = self.lines.back_mut().expect("there is a line");
            line.is_finished = piece.ends_with(b"\n");
            line.text.extend(piece.iter().filter(|&&byte| byte != b'\n').take(Self::LONGEST_LINE - line.text.len()));
        }
    }

    pub fn show(&self) -> String {
        let lines = self.lines.iter().map(|line| {
            let speaker = if line.speaker == Speaker::Solution { "solution   >" } else { "interactor <" };
            format!(
                "{speaker} {}{}",
                escape::line(&line.text),
                if line.text.len() == Self::LONGEST_LINE { "…" } else { "" }
            )
        });
        self.is_cut.then(|| "…".to_owned()).into_iter().chain(lines).collect::<Vec<_>>().join("\n")
    }
}
