//! Runs a build with run-time checks, and says in plain words why it stops.

use super::finding::{Finding, Kind, Notes};
use super::subject::{Attempt, Builds, Subject};
use crate::build::Variant;
use crate::error::Result;
use crate::judging::{Crash, Example, Outcome};
use crate::scoring::Verdict;

/// The first row with a sign in the error's text explains it.
const EXPLANATIONS: [(&[&str], Kind, &str); 14] = [
    (
        &["RecursionError"],
        Kind::Crash,
        "The recursion goes deeper than Python's limit. If it should go so deep, raise the limit with \
         sys.setrecursionlimit(10**6). If not, look for a missing stop.",
    ),
    (
        &["stack-overflow", "stack overflow", "StackOverflowError", "Maximum call stack"],
        Kind::Crash,
        "The stack is full. The recursion is too deep or never ends, or a local array is too large.",
    ),
    (
        &["this->empty()", "empty container", "from empty", "from an empty"],
        Kind::Bounds,
        "It takes an element from a container that is empty.",
    ),
    (&["out_of_range: sto"], Kind::Overflow, "A number in a string is too large for the type that it is converted to."),
    (&["map::at", "Map_base::at", "KeyError"], Kind::Crash, "It looks up a key that is not there."),
    (&["UnboundLocalError"], Kind::Uninitialised, "It reads a variable that was never given a value."),
    (&["EOFError", "NoSuchElementException"], Kind::Crash, "It asks for more input or more elements than there are."),
    (
        &[
            "out of bounds",
            "out-of-bounds",
            "index out of range",
            "out of range for slice",
            "_M_range_check",
            "out_of_range: basic_string",
            "out_of_range: array",
            "out_of_range: bitset",
            "OutOfBounds",
            "IndexError",
            "buffer-overflow",
            "buffer-underflow",
            SIZE_ASSERTION,
            "__pos <= size()",
            "insufficient space",
        ],
        Kind::Bounds,
        "An index is outside its array.",
    ),
    (&["division by zero", "by zero", "divisor of zero", "ZeroDivisionError"], Kind::Crash, "It divides by zero."),
    (
        &["attempt to subtract with overflow"],
        Kind::Overflow,
        "A subtraction overflows. An unsigned type, such as usize, cannot go below 0.",
    ),
    (
        &["integer overflow", "with overflow", "cannot be represented", "shift exponent"],
        Kind::Overflow,
        "A number overflows: it does not fit in its type.",
    ),
    (&["null pointer", "NullPointerException", "nil pointer"], Kind::Crash, "It uses a null pointer."),
    (&["without returning a value"], Kind::Crash, "A function ends without `return`."),
    (
        &["use-after-"],
        Kind::Crash,
        "It uses memory that is no longer its own, as through a reference into a vector that has grown.",
    ),
];
/// The check of an index in libstdc++, which gives no values.
const SIZE_ASSERTION: &str = "__n < this->size()";

#[derive(Default)]
pub struct Checked {
    pub has_finding: bool,
    pub attempt: Option<Attempt>,
}

pub fn look<'a>(subject: &Subject<'a>, builds: &Builds<'a>, example: &Example, notes: &mut Notes) -> Result<Checked> {
    if !subject.has_time() {
        return Ok(Checked::default());
    }
    let build = match builds.checked(subject)? {
        Ok(build) => build,
        Err(cause) => {
            let cause = cause.lines().next().unwrap_or_default().split(". ").next().unwrap_or_default();
            notes.not_tried.push(format!("no build with run-time checks could be made: {cause}"));
            return Ok(Checked::default());
        }
    };
    subject.engine.progress.begin("running it with checks", None);
    let attempt = subject.run_alone(build, example)?;
    let mut finding = finding_in(subject, &attempt, example)?;
    if let Some((finding, input)) = finding.as_mut().zip(notes.passing_input.clone()) {
        let place = |attempt: &Attempt| attempt.trace.as_ref().and_then(|trace| trace.frames.first().cloned());
        if place(&attempt).is_some()
            && place(&attempt) == place(&subject.run_alone(build, &Example { input, answer: None })?)
        {
            finding.message += "\nThis also happens in test 1, which passes. So there may be another mistake too.";
        }
    }
    let has_finding = finding.is_some();
    match attempt.judgement.verdict() {
        _ if has_finding => notes.add(finding),
        Verdict::Tle | Verdict::Mle | Verdict::Je => {
            notes.not_tried.push("the build with run-time checks did not finish".to_owned())
        }
        _ if builds.is_c() => notes.ruled_out.push(
            "an overflow in signed arithmetic, or an index outside an array: a build with checks finds none \
             (but it cannot see a large number that is put into a smaller type)"
                .to_owned(),
        ),
        _ if !build.program.language.debug.is_empty() => {
            notes.ruled_out.push("an overflow: a build with checks finds none".to_owned())
        }
        _ => {}
    }
    Ok(Checked { has_finding, attempt: Some(attempt) })
}

/// What stopped a run of the checked build. A thread can die while the program goes on, and ends normally.
pub fn finding_in(subject: &Subject, attempt: &Attempt, example: &Example) -> Result<Option<Finding>> {
    let Some(Crash { error, frames, is_of_a_thread, .. }) = &attempt.trace else {
        let Outcome::Failed(failure) = attempt.judgement.outcome else { return Ok(None) };
        let message = format!("It {failure}. A solution must end normally, with exit code 0.");
        return Ok((attempt.judgement.verdict() == Verdict::Re).then(|| Finding::new(Kind::Crash, message)));
    };
    let has_crashed = attempt.judgement.verdict() == Verdict::Re;
    let is_full_stack = error == "stack-overflow";
    if !has_crashed
        && !is_full_stack
        && (frames.is_empty() || !is_of_a_thread || matches!(attempt.judgement.outcome, Outcome::Failed(_)))
    {
        return Ok(None);
    }
    let error = match error.contains(SIZE_ASSERTION) {
        true => index_and_size(subject, example)?.unwrap_or_else(|| error.clone()),
        false => error.clone(),
    };
    let known = EXPLANATIONS.iter().find(|(signs, ..)| signs.iter().any(|sign| error.contains(sign)));
    let (kind, explanation) = known.map_or((Kind::Crash, "It stops with an error."), |&(_, kind, text)| (kind, text));
    let message = if is_full_stack { explanation.to_owned() } else { format!("{explanation}\nThe error is: {error}") };
    Ok(Some(Finding::new(kind, message).along(frames)))
}

/// No build checks a conversion to a smaller type, or unsigned arithmetic. But the wrong number shows it.
pub fn lost_high_bits(attempt: &Attempt) -> Option<Finding> {
    let mismatch = attempt.judgement.mismatch.as_ref()?;
    let mut words = mismatch.expected.split_whitespace().zip(mismatch.actual.split_whitespace());
    let (expected, actual) = words.find(|(expected, actual)| expected != actual)?;
    let (right, wrong) = (expected.parse::<i128>().ok()?, actual.parse::<i128>().ok()?);
    // A multiple of 2^32 against 0 is as likely a plain mistake.
    let bits = [64, 32]
        .into_iter()
        .find(|bits| right != wrong && wrong != 0 && right != 0 && right.wrapping_sub(wrong) % (1 << bits) == 0)?;
    let message = format!(
        "A number overflows: {expected} and {actual} have the same lowest {bits} bits.\n\
         Look for a variable, a cast or a format such as %d that has only {bits} bits."
    );
    Some(Finding::new(Kind::Overflow, message))
}

/// The values at a failed index check. Only the debug mode of libstdc++ prints them, and it is slow to compile.
fn index_and_size(subject: &Subject, example: &Example) -> Result<Option<String>> {
    let Ok(build) = subject.build(subject.variant(Variant::CheckedContainers))? else { return Ok(None) };
    let trace = subject.run_alone(&build, example)?.judgement.evidence.and_then(|evidence| evidence.stderr);
    let said = Vec::from_iter(trace.iter().flat_map(|text| text.split_whitespace())).join(" ");
    let values = said.split_once("out-of-bounds index ").and_then(|(_, rest)| rest.split_once(" elements"));
    let Some((index, size)) = values.and_then(|(values, _)| values.split_once(", but container only holds ")) else {
        return Ok(None);
    };
    Ok(Some(format!("index {index} is out of bounds for a container of size {size}")))
}
