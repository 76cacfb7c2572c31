//! What `judge why` shows.

use super::finding::{Diagnosis, Finding, Place};
use crate::report::CaseResult;
use crate::report::formats::{BOLD, DIM, PLAIN, Page, clip_end};

/// The commands that the user may run next.
pub struct NextSteps {
    /// Empty if there is nothing to save, or nowhere to save it.
    pub save: String,
    pub exec: String,
}

pub fn show(page: &mut Page, diagnosis: &Diagnosis, next: &NextSteps) {
    let Diagnosis { label, verdict, case_path, hint, notes, result, smaller_case } = diagnosis;
    page.headline(*verdict, &format!("{label} on {case_path}"));
    hint.iter().for_each(|hint| page.field("hint", hint));
    page.blank();
    notes.findings.iter().for_each(|finding| show_finding(page, finding));
    if !notes.has_cause() {
        let guess = if notes.not_tried.is_empty() && hint.is_none() {
            ", so the mistake is probably in the algorithm, or in how a built-in function is used"
        } else {
            ""
        };
        page.paragraph(&format!("No cause was found{guess}. Follow the input below by hand."), BOLD);
        if !notes.ruled_out.is_empty() {
            page.indented("These were ruled out:", PLAIN);
        }
        notes.ruled_out.iter().for_each(|cause| page.labelled("  - ", DIM, cause, PLAIN));
        page.blank();
    }
    page.paragraph(if smaller_case.is_some() { "The smallest input on which it fails:" } else { "The case:" }, PLAIN);
    page.evidence(&without_repeats(
        result,
        hint.as_ref(),
        notes.findings.iter().any(|finding| finding.place.is_some()),
    ));
    notes.shrinking.iter().for_each(|shrinking| page.field("shrunk", shrinking));
    notes.doubt.iter().chain(&notes.not_tried).for_each(|note| page.field("note", note));
    page.command("exec", &next.exec);
    page.command("save", &next.save);
    page.blank();
}

fn show_finding(page: &mut Page, finding: &Finding) {
    let (conclusion, details) = finding.message.split_once('\n').unwrap_or((&finding.message, ""));
    page.paragraph(conclusion, BOLD);
    details.lines().for_each(|line| page.indented(line, PLAIN));
    for Place { file, line, column, remark, source } in &finding.places {
        // A place is never wrapped, so that a terminal can make a link of it.
        page.text += format!("  {file}:{line}:{column}  {}", crate::report::formats::paint(DIM, remark)).trim_end();
        page.blank();
        page.labelled("      ", PLAIN, &clip_end(source, page.width().saturating_sub(6)), PLAIN);
    }
    page.blank();
}

/// Leaves out the hint that is already `shown`, and what a finding with a place has said better.
fn without_repeats(result: &CaseResult, shown: Option<&String>, has_place: bool) -> CaseResult {
    let mut result = result.clone();
    if let Some(evidence) = &mut result.evidence {
        evidence.hint.take_if(|hint| hint.starts_with("--debug") || shown == Some(hint));
        if has_place {
            (evidence.stderr, evidence.crash) = (None, None);
        }
    }
    result
}

pub(super) fn with_input_of(mut result: CaseResult, smaller: CaseResult) -> CaseResult {
    if let Some((evidence, smaller)) = result.evidence.as_mut().zip(smaller.evidence) {
        evidence.input = smaller.input;
    }
    result
}
