//! The commands that a report suggests, as the user would type them.

use std::path::{Path, PathBuf};

use super::Context;
use crate::cases::{check_writable, usual_answer_path};
use crate::engine::{Advice, JudgingOptions};
use crate::places::{Kind, Places};
use crate::puzzle::{Case, Puzzle};
use crate::text::{escape, shell_word};

pub struct ProjectAdvice {
    run: String,
    exec: String,
    why: String,
    bless: String,
    add: String,
    cases: Option<PathBuf>,
    flags: String,
    places: Places,
}

impl Context {
    pub fn advice(&self, judging: &JudgingOptions, places: &Places) -> ProjectAdvice {
        let [run, exec, why, bless, add] = ["run", "exec", "why", "bless", "add"].map(|name| self.command(name));
        let (cases, flags) = (judging.cases.clone(), judging.flags());
        ProjectAdvice { run, exec, why, bless, add, cases, flags, places: places.clone() }
    }
}

impl ProjectAdvice {
    /// The command that saves a case from the cache among the puzzle's own.
    pub fn add(&self, puzzle: &Puzzle, case: &Case) -> String {
        let option = |name, path: &Path| format!(" --{name} {}", shell_word(&escape::path(path)));
        let answer = case.answer.as_ref().map(|answer| option("answer", answer)).unwrap_or_default();
        let target = match self.places.kind {
            Kind::Loose => self.places.as_argument(&puzzle.solutions[0].source.path),
            _ => puzzle.name.clone(),
        };
        let cases = self.cases.as_ref().map(|cases| option("cases", cases)).unwrap_or_default();
        format!("{} {} {}{cases}{}{answer}", self.add, shell_word(&target), case.name, option("input", &case.input))
    }

    /// What selects the solution that has this label.
    pub fn selector(&self, puzzle: &Puzzle, label: &str) -> String {
        let external = puzzle.solutions.iter().find(|solution| solution.is_external && puzzle.label(solution) == label);
        external.map_or(label.to_owned(), |solution| self.places.as_argument(&solution.source.path))
    }
}

impl Advice for ProjectAdvice {
    fn again(&self, selector: &str) -> String {
        format!("{} {}{}", self.run, shell_word(selector), self.flags)
    }

    fn exec(&self, selector: &str) -> String {
        format!("{} {}{}", self.exec, shell_word(selector), self.flags)
    }

    fn why(&self, selector: &str) -> String {
        format!("{} {}{}", self.why, shell_word(selector), self.flags)
    }

    fn write_answer(&self, puzzle: &Puzzle, case: &Case) -> String {
        if !self.places.is_writable() {
            "the package does not include one".to_owned()
        } else if check_writable(case, &self.places).is_err() {
            "the file that holds the case does not include one".to_owned()
        } else if self.places.kind == Kind::Loose {
            format!("save one as {}", self.places.show(&usual_answer_path(puzzle, &case.input)))
        } else {
            format!("to write one: {} {}", self.bless, shell_word(&puzzle.name))
        }
    }
}
