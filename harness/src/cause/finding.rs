//! What the experiments showed.

use serde::Serialize;

use super::Failure;
use crate::engine::Engine;
use crate::judging::Frame;
use crate::puzzle::Case;
use crate::report::CaseResult;
use crate::scoring::Verdict;
use crate::text::escape;

/// How many of the calls that led to a place are shown.
const CALLERS_SHOWN: usize = 2;

/// The kinds are in the order in which findings are shown: the cause first, and then where it shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Format,
    Overflow,
    Bounds,
    Uninitialised,
    Crash,
    Memory,
    Stuck,
    Slow,
    /// The program ends after the time limit, and is wrong then too.
    Time,
    Unstable,
    State,
    #[default]
    Test,
}

#[derive(Default, Serialize)]
pub struct Finding {
    pub puzzle: String,
    pub solution: String,
    pub case: String,
    pub kind: Kind,
    pub message: String,
    #[serde(flatten)]
    pub place: Option<Place>,
    #[serde(flatten)]
    pub test: Option<WrongTest>,
    /// The places as the experiment gave them, from the one that matters most, each with a word on what it is.
    #[serde(skip)]
    pub(super) frames: Vec<(Frame, String)>,
    #[serde(skip)]
    pub(super) places: Vec<Place>,
}

#[derive(Clone, Serialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
    pub column: usize,
    #[serde(skip)]
    pub remark: String,
    #[serde(skip)]
    pub source: String,
}

#[derive(Serialize)]
pub struct WrongTest {
    pub index: usize,
    pub of: usize,
    pub input: String,
}

impl Finding {
    pub(super) fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), ..Self::default() }
    }

    pub(super) fn at(mut self, frame: &Frame, remark: impl Into<String>) -> Self {
        self.frames.push((frame.clone(), remark.into()));
        self
    }

    /// Adds the innermost frame of a stack trace, and the first few calls that led there.
    pub(super) fn along(mut self, trace: &[Frame]) -> Self {
        let mut frames: Vec<&Frame> = Vec::new();
        for frame in trace {
            if frames.len() <= CALLERS_SHOWN
                && !frames.iter().any(|seen| (&seen.path, seen.line) == (&frame.path, frame.line))
            {
                frames.push(frame);
            }
        }
        for (depth, frame) in frames.into_iter().enumerate() {
            let remark = match (depth, frame.function.as_str()) {
                (0, "") => String::new(),
                (0, name) => format!("in {name}"),
                _ => "called from here".to_owned(),
            };
            self = self.at(frame, remark);
        }
        self
    }
}

/// What has been learned so far.
#[derive(Default)]
pub struct Notes {
    pub findings: Vec<Finding>,
    /// The causes that an experiment did not find.
    pub ruled_out: Vec<String>,
    pub not_tried: Vec<String>,
    /// How the smallest input was made, if by more than taking tests out.
    pub shrinking: Option<String>,
    /// What the user must know before trusting the smallest input's expected output.
    pub doubt: Option<String>,
    /// The first test alone, if the solution passes it.
    pub(super) passing_input: Option<Vec<u8>>,
}

/// All that is known about one failure.
pub struct Diagnosis {
    pub label: String,
    pub verdict: Verdict,
    pub case_path: String,
    /// A common mistake that the plain report has noticed.
    pub hint: Option<String>,
    pub notes: Notes,
    /// The run on the smallest failing input.
    pub result: CaseResult,
    /// The smallest failing input, kept in the cache. `None` if it is the whole case.
    pub smaller_case: Option<Case>,
}

impl Notes {
    pub(super) fn add(&mut self, finding: impl Into<Option<Finding>>) {
        self.findings.extend(finding.into());
    }

    pub(super) fn has(&self, kind: Kind) -> bool {
        self.findings.iter().any(|finding| finding.kind == kind)
    }

    /// Knowing which test is wrong is not yet knowing why.
    pub fn has_cause(&self) -> bool {
        self.findings.iter().any(|finding| finding.kind != Kind::Test)
    }

    pub(super) fn conclude(
        mut self,
        engine: &Engine,
        failure: &Failure,
        result: CaseResult,
        smaller_case: Option<Case>,
    ) -> Diagnosis {
        let Failure { puzzle, solution, case, verdict, hint, .. } = *failure;
        self.findings.sort_by_key(|finding| finding.kind);
        for finding in &mut self.findings {
            (finding.puzzle, finding.solution) = (puzzle.name.clone(), solution.name.clone());
            (finding.case, finding.message) =
                (case.name.clone(), engine.places.shorten(&escape::block(&finding.message)));
            for (frame, remark) in std::mem::take(&mut finding.frames) {
                let (start, source) = frame.source().unwrap_or((1, String::new()));
                let (file, column) = (engine.places.show(&frame.path), frame.column.unwrap_or(start));
                finding.places.push(Place { file, line: frame.line, column, remark, source });
            }
            finding.place = finding.places.first().cloned();
        }
        let (label, case_path) = (puzzle.label(solution), engine.places.show(&case.input));
        // The experiments have already done what the hint about --debug suggests.
        let hint = hint.filter(|hint| !hint.starts_with("--debug")).map(str::to_owned);
        Diagnosis { label, verdict, case_path, hint, notes: self, result, smaller_case }
    }
}
