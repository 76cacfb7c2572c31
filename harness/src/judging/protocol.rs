//! What the exit code and output of a checker or an interactor mean in each protocol. An `Err` says how the helper
//! broke the protocol.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use memchr::memmem;

use super::{head, signs};
use crate::files;
use crate::process::Execution;
use crate::scoring::{CheckerScore, PointsRule};
use crate::text::{SearchableText, escape};

pub const NEXT_PASS: &str = "nextpass.in";

const MESSAGE_BYTES: u64 = 2 << 10;

pub enum Decision {
    Accepts,
    Rejects,
    /// The case's points rule turns this number into a score.
    Scores(CheckerScore),
}

/// The helper's stderr may quote `solution_output`, which must not be able to forge a verdict.
pub fn testlib(
    code: i32,
    execution: &Execution,
    solution_output: &dyn Fn() -> SearchableText,
    points_rule: PointsRule,
) -> Result<Decision, String> {
    let message = String::from_utf8_lossy(execution.stderr.bytes());
    let points = Vec::from_iter(message.lines().filter_map(|line| line.strip_prefix("points ")).map(first_number));
    let partial = signs::is_partial_credit(&execution.stderr, solution_output)
        .then(|| partial_credit(code, &message, solution_output, points_rule))
        .flatten();
    match (code, points.last(), partial) {
        // testlib prints the verdict last, after anything that the helper logs.
        (7, Some(last), _)
            if points.iter().any(|other| other != last && other.is_some()) && solution_output().has("points") =>
        {
            Err("gave several numbers of points, and may be quoting the output".to_owned())
        }
        (7, Some(&Some(points)), _) => Ok(Decision::Scores(CheckerScore::Points(points))),
        (.., Some(decision)) => Ok(decision),
        (0, ..) => Ok(Decision::Accepts),
        (1 | 2 | 4 | 8, ..) => Ok(Decision::Rejects),
        (3, ..) => Err("reports an error in itself or in the case".to_owned()),
        (7, ..) => Err("ended with the exit code for points, but its message is not `points N`".to_owned()),
        _ => Err(format!("ended with exit code {code}, which is not a testlib verdict")),
    }
}

/// `_pc(N)` exits with N, or with N + 50 under TESTSYS. With another verdict's exit code, the text may be a quotation.
fn partial_credit(
    code: i32,
    message: &str,
    solution_output: &dyn Fn() -> SearchableText,
    points_rule: PointsRule,
) -> Option<Decision> {
    let percents =
        message.split(signs::PARTIAL_CREDIT).skip(1).filter_map(|rest| rest.split(')').next()?.parse::<f64>().ok());
    let is_quoting = || solution_output().has(signs::PARTIAL_CREDIT);
    let by_code =
        percents.clone().filter(|percent| [0.0, 50.0].contains(&(f64::from(code) - percent))).reduce(f64::min);
    let percent = match code {
        1..=4 | 7 | 8 if is_quoting() => return by_code.map(|_| Decision::Rejects),
        1..=4 | 7 | 8 => by_code?,
        _ => by_code.or_else(|| percents.reduce(f64::min).filter(|_| !is_quoting())).unwrap_or(0.0),
    };
    let is_rejection = points_rule == PointsRule::Unscored && percent >= 100.0;
    Some(if is_rejection { Decision::Rejects } else { Decision::Scores(CheckerScore::Share(percent / 100.0)) })
}

pub fn kattis(code: i32, feedback: &Path, points_rule: PointsRule, has_passes: bool) -> Result<Decision, String> {
    let is_there = |name: &&str| feedback.join(name).symlink_metadata().is_ok();
    let number_in = |name: &str| {
        let text = escape::block(read_start(&feedback.join(name), MESSAGE_BYTES).unwrap_or_default().trim_ascii());
        text.parse().map_err(|_| format!("wrote `{text}` to {name}, which is not a number"))
    };
    let [points, share] = ["score.txt", "score_multiplier.txt"].map(|name| Some(name).filter(is_there));
    match (code, points, share) {
        (..=41 | 44.., ..) => Err(format!("ended with exit code {code}, not 42 or 43")),
        _ if is_there(&NEXT_PASS) => match code {
            _ if !has_passes => Err(format!("wrote {NEXT_PASS}, but the puzzle has only one pass")),
            42 => Ok(Decision::Accepts),
            _ => Err(format!("rejected the output, but wrote {NEXT_PASS}")),
        },
        (43, Some(name), _) | (43, _, Some(name)) if !points_rule.ignores_score_of_rejection() => {
            Err(format!("rejected the output, but wrote {name}"))
        }
        (43, ..) => Ok(Decision::Rejects),
        (_, Some(points), Some(share)) => Err(format!("wrote both {points} and {share}")),
        (_, _, Some(name)) => Ok(Decision::Scores(CheckerScore::Share(number_in(name)?))),
        // An unscored puzzle ignores the points, so exit code 42 alone accepts.
        (_, Some(name), _) if points_rule != PointsRule::Unscored => {
            Ok(Decision::Scores(CheckerScore::Points(number_in(name)?)))
        }
        _ => Ok(Decision::Accepts),
    }
}

pub fn cms(code: i32, printed: &[u8], points_rule: PointsRule) -> Result<Decision, String> {
    match (code, first_number(&String::from_utf8_lossy(printed)), points_rule) {
        (0, Some(0.0), _) => Ok(Decision::Rejects),
        (0, Some(points), PointsRule::Unbounded { .. }) => Ok(Decision::Scores(CheckerScore::Points(points))),
        (0, Some(share @ 0.0..=1.0), _) => Ok(Decision::Scores(CheckerScore::Share(share))),
        (0, _, PointsRule::Unbounded { .. }) => Err(format!("printed `{}`, not a score", head(&mut &*printed))),
        (0, ..) => Err(format!("printed `{}`, not a score from 0 to 1", head(&mut &*printed))),
        _ => Err(format!("ended with exit code {code}")),
    }
}

/// AtCoder's tools give 0 to an output that is not valid. The last such line counts: an earlier one may be a quotation.
pub fn atcoder(code: i32, execution: &Execution) -> Result<Decision, String> {
    let score_in = |stream: &[u8]| {
        let text = String::from_utf8_lossy(stream);
        text.lines()
            .rev()
            .find_map(|line| Some(first_number(line.strip_prefix("Score")?.trim_start().strip_prefix('=')?)))
    };
    match (code, score_in(execution.stdout.bytes()).or_else(|| score_in(execution.stderr.bytes()))) {
        (0, Some(Some(0.0))) | (1, _) => Ok(Decision::Rejects),
        (0, Some(Some(points))) => Ok(Decision::Scores(CheckerScore::Points(points))),
        (0, _) => Err("did not print `Score = N` with a number".to_owned()),
        _ => Err(format!("ended with exit code {code}")),
    }
}

/// The start of the feedback message, followed by any `sought` texts that appear later in it.
pub fn kattis_message(feedback: &Path, sought: &[String]) -> Option<String> {
    let most = if sought.is_empty() { MESSAGE_BYTES } else { signs::MOST_SEARCHED };
    let read = |name: &&str| read_start(&feedback.join(name), most).filter(|bytes| !bytes.trim_ascii().is_empty());
    let whole = ["judgemessage.txt", "judgeerror.txt", "teammessage.txt"].iter().find_map(read)?;
    let start = escape::block(&whole[..whole.len().min(MESSAGE_BYTES as usize)]);
    let found = sought.iter().filter(|text| memmem::find(&whole, text.as_bytes()).is_some()).map(escape::line);
    let later = Vec::from_iter(found.filter(|text| !start.contains(text)));
    Some(later.iter().fold(start, |message, text| format!("{message}\n… {text} …")))
}

/// CMS has standard messages, which its web interface would translate.
pub fn cms_message(message: String) -> String {
    match message.as_str() {
        "translate:success" => "the output is correct".to_owned(),
        "translate:wrong" => "the output is not correct".to_owned(),
        "translate:partial" => "the output is partly correct".to_owned(),
        _ => message,
    }
}

fn read_start(path: &Path, most: u64) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    open_written(path)?.take(most).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

fn first_number(text: &str) -> Option<f64> {
    text.split_whitespace().next()?.parse().ok()
}

/// Opens a file that a program wrote. A link is not followed: it could lead out of the sandbox.
pub fn open_written(path: &Path) -> Option<File> {
    if path.ancestors().take(2).any(Path::is_symlink) {
        return None;
    }
    files::open_regular(path).ok().map(|(file, _)| file)
}
