//! Calls a checker or an interactor, and turns its result into a judgement.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use super::protocol::{self, Decision};
use super::{Evaluator, HelperProgram, Judgement, Outcome, Trial, head, signs};
use crate::error::{Error, IoContext, Result};
use crate::files::{self, Decoding};
use crate::process::{Execution, Job, Runner};
use crate::puzzle::{Protocol, Puzzle};
use crate::scoring::{Credit, PointsRule, Score};
use crate::text::SearchableText;

const OWN_FILES: [&str; 4] = ["input", "answer", "output", "feedback"];

const PRINTED_BYTES: u64 = 2 << 10;

/// One call of a checker or an interactor. Its files are copies in its own folder, decoded as the
/// solution's input is, so it sees what the solution saw and can alter no case.
pub struct HelperCall<'a> {
    /// "checker" or "interactor", for messages.
    role: &'static str,
    helper: &'a HelperProgram,
    pub job: Job<'a>,
    pub output: PathBuf,
    feedback: PathBuf,
    points_rule: PointsRule,
    sought: &'a [String],
    kept_feedback: Option<&'a Path>,
}

impl<'a> HelperCall<'a> {
    pub fn prepare(
        role: &'static str,
        helper: &'a HelperProgram,
        folder: &Path,
        puzzle: &'a Puzzle,
        trial: &Trial<'a>,
    ) -> Result<Self> {
        let [input, answer, output, feedback] = OWN_FILES.map(|name| folder.join(name));
        let working_files = trial.program.iter().flat_map(|program| program.working_files.iter());
        for (name, path) in working_files.filter(|(name, _)| !OWN_FILES.iter().any(|own| name.starts_with(own))) {
            files::copy_into(path, folder, name)?;
        }
        write(&input, &mut trial.open_input(puzzle)?)?;
        write(&answer, &mut trial.open_answer(puzzle)?)?;
        let paths = match helper.protocol {
            Protocol::Testlib | Protocol::LibraryChecker => vec![input, output.clone(), answer],
            Protocol::Cms => vec![input, answer, output.clone()],
            Protocol::Atcoder => vec![input, output.clone()],
            Protocol::Kattis => {
                match trial.kept_feedback.filter(|kept_feedback| kept_feedback.exists()) {
                    Some(kept_feedback) => files::rename(kept_feedback, &feedback),
                    None => fs::create_dir(&feedback),
                }
                .file("make", &feedback)?;
                // The protocol requires the slash.
                vec![input, answer, feedback.join("")]
            }
        };
        let extra = trial.options.iter().flat_map(|options| options.checker_args.iter()).map(OsString::from);
        let args = paths.into_iter().map(OsString::from).chain(extra).collect();
        let job =
            Job { args, ..Job::under_rules(&puzzle.rules, &helper.program.command, puzzle.rules.helper_limits.run) };
        let (points_rule, sought) = (puzzle.rules.points_rule_of(trial.options), &puzzle.rules.expected_messages);
        Ok(Self { role, helper, job, output, feedback, points_rule, sought, kept_feedback: trial.kept_feedback })
    }

    /// The helper's judgement on the solution, after the helper has ended. Its messages may quote `solution_output`.
    pub fn ruling(
        &self,
        execution: &Execution,
        printed: &[u8],
        solution_output: &dyn Fn() -> SearchableText,
    ) -> Judgement {
        let Self { role, helper, points_rule, .. } = *self;
        let on_stderr = || execution.stderr.show(&helper.program.language.crash);
        let message = match helper.protocol {
            Protocol::Kattis => protocol::kattis_message(&self.feedback, self.sought).or_else(on_stderr),
            Protocol::Atcoder => {
                execution.stdout.show(&[]).into_iter().chain(on_stderr()).reduce(|out, errors| out + "\n" + &errors)
            }
            Protocol::Cms => on_stderr().map(protocol::cms_message),
            Protocol::Testlib | Protocol::LibraryChecker => on_stderr(),
        };
        let with = |outcome, headline: String| {
            Judgement::new(outcome, Some([headline].into_iter().chain(message.clone()).collect::<Vec<_>>().join("\n")))
        };
        let judge_error = |how: String| with(Outcome::JudgeError, format!("the {role} {how}"));
        let code = match execution.exit_code() {
            Ok(code) => code,
            Err(end) => return with(Outcome::HelperStopped(end), format!("the {role} {end}")),
        };
        let has_crashed = match (helper.protocol, code) {
            (_, 0) => signs::has_lost_a_thread(&execution.stderr, &helper.program, solution_output),
            (Protocol::Kattis, 42 | 43) => false,
            // An uncaught exception exits with 1 or 2, which testlib would take for a rejection.
            _ => signs::has_crashed(&execution.stderr, &helper.program, solution_output),
        };
        if has_crashed {
            let message = format!("the {role} crashed\n{}", on_stderr().unwrap_or_default());
            return Judgement::new(Outcome::JudgeError, Some(message));
        }
        let decision = match helper.protocol {
            Protocol::Testlib => protocol::testlib(code, execution, solution_output, points_rule),
            Protocol::Kattis => protocol::kattis(code, &self.feedback, points_rule, self.kept_feedback.is_some()),
            Protocol::LibraryChecker => Ok(if code == 0 { Decision::Accepts } else { Decision::Rejects }),
            Protocol::Cms => protocol::cms(code, printed, points_rule),
            Protocol::Atcoder => protocol::atcoder(code, execution),
        };
        match decision {
            Err(fault) => judge_error(fault),
            Ok(Decision::Accepts) => Judgement::new(Outcome::Accepted, message),
            Ok(Decision::Rejects) if message.is_some() => Judgement::new(Outcome::Rejected, message),
            Ok(Decision::Rejects) => with(Outcome::Rejected, format!("the {role} rejected it, and gave no reason")),
            Ok(Decision::Scores(mark)) => match points_rule.credit(mark) {
                Err(fault) => judge_error(fault),
                Ok(Credit { score, is_accepted: true }) => {
                    Judgement { score, has_checker_score: true, ..Judgement::new(Outcome::Accepted, message) }
                }
                Ok(Credit { score, .. }) => {
                    let [given, most] =
                        [score, points_rule.of_accepted().ok().flatten()].map(|score| Score(score.unwrap_or(1.0)));
                    let rejection = with(Outcome::Rejected, format!("scored {given} of {most}"));
                    Judgement { score, has_checker_score: true, ..rejection }
                }
            },
        }
    }

    /// Moves the feedback away for a possible next pass, because the helper's folder is about to be emptied.
    pub fn finish(self) -> Result<()> {
        let Some(kept_feedback) = self.kept_feedback else { return Ok(()) };
        if !self.feedback.symlink_metadata().is_ok_and(|status| status.is_dir()) {
            return Err(Error::message(format!("the {} removed or replaced its feedback folder", self.role)));
        }
        files::rename(&self.feedback, kept_feedback).file("move", &self.feedback)
    }
}

pub fn write(path: &Path, content: &mut dyn Read) -> Result<()> {
    File::create(path).and_then(|mut file| io::copy(content, &mut file)).map(drop).file("write", path)
}

/// The first checker that does not accept decides.
pub fn check(evaluator: &Evaluator, runner: &mut Runner, trial: &Trial, output: &File) -> Result<Judgement> {
    let from_start = || {
        let mut output = output;
        output.rewind().map(|()| output).system("read the output back")
    };
    let solution_output = || {
        let mut bytes = Vec::new();
        _ = from_start().map(|output| output.take(signs::MOST_SEARCHED).read_to_end(&mut bytes));
        SearchableText::of([&bytes[..]])
    };
    let mut judgement = Judgement::new(Outcome::Accepted, None);
    for checker in &evaluator.helpers.checkers {
        let folder = runner.folder_for(&checker.program.command)?;
        let call = HelperCall::prepare("checker", checker, folder.path(), evaluator.puzzle, trial)?;
        let (execution, printed) = if checker.protocol == Protocol::Kattis {
            folder.capture(&call.job, &mut from_start()?, PRINTED_BYTES)?
        } else {
            write(&call.output, &mut from_start()?)?;
            folder.capture(&call.job, &mut io::empty(), PRINTED_BYTES)?
        };
        let mut ruling = call.ruling(&execution, &printed, &solution_output);
        call.finish()?;
        if ruling.outcome != Outcome::Accepted {
            ruling.evidence().output = Some(head(&mut from_start()?));
            return Ok(ruling);
        }
        judgement = ruling.or_score_of(&judgement);
    }
    let is_text = evaluator.puzzle.rules.decoding == Decoding::Text;
    if cfg!(windows) && is_text && has_ctrl_z(from_start()?).system("read the output back")? {
        let reason = "the output has a Ctrl-Z, at which a checker on Windows may have stopped reading; \
                      if it reads bytes, set input = \"raw\"";
        return Ok(Judgement::new(Outcome::JudgeError, Some(reason.to_owned())));
    }
    Ok(judgement)
}

fn has_ctrl_z(output: &File) -> io::Result<bool> {
    // The added byte is left over only if a Ctrl-Z stopped the search.
    let mut output = BufReader::new(output.chain(&b"\n"[..]));
    output.skip_until(0x1a)?;
    Ok(!output.fill_buf()?.is_empty())
}
