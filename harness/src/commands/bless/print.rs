//! What `judge bless` shows.

use std::path::Path;

use crate::places::Places;
use crate::report::formats::page::{DIM, Page};
use crate::report::formats::wording::headline;
use crate::scoring::verdict::Verdict;
use crate::search::consensus::{CompileError, Disagreement};
use crate::text::units::count;

impl Page {
    /// A failure on an input whose answer, if any, is another solution's output.
    pub fn disagreement(&mut self, Disagreement { label, against, result }: &Disagreement) {
        self.headline(result.verdict, &headline(label, result));
        if let Some(other) = against {
            self.indented(&format!("the expected output is that of {other}"), DIM);
        }
        self.evidence(result);
    }

    pub fn stored_failure(&mut self, failure: &Disagreement) {
        self.disagreement(failure);
        let advice = "a solution that fails a stored case cannot give answers; fix the solution or the case";
        self.indented(advice, DIM);
    }

    pub fn compile_error(&mut self, CompileError { label, message }: &CompileError) {
        self.headline(Verdict::Ce, &format!("{label} does not compile"));
        self.compiler_error(message);
    }
}

pub fn written(path: &Path, authors: &[String], places: &Places) -> String {
    match authors {
        [author] => format!("wrote {}, from {author}", places.show(path)),
        _ => format!("wrote {}, from {} solutions that agree", places.show(path), authors.len()),
    }
}

/// `all_went_well` is false too where a solution did not compile.
pub fn summary(written: usize, refused: usize, all_went_well: bool) -> String {
    match (written, refused) {
        (0, 0) if all_went_well => "no answer is missing".to_owned(),
        (_, 0) => format!("{} written", count(written, "answer")),
        _ => format!("{} written · {refused} not, for the reasons above", count(written, "answer")),
    }
}
