//! The testlib, Kattis and CMS protocols: how a checker or interactor is called, and what it means.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use super::evidence::head;
use super::judgement::{Judgement, Outcome};
use super::trial::{Data, Trial};
use super::{Evaluator, HelperProgram, signs};
use crate::model::error::{Context, Result};
use crate::model::escape;
use crate::model::puzzle::{Protocol, Puzzle};
use crate::model::words::Spelling;
use crate::process::{Execution, Job, Runner};
use crate::text;

const MESSAGE_BYTES: u64 = 2 << 10;

/// One call of a checker or an interactor. Its files are copies in its own folder, decoded as the
/// solution's input is, so it sees what the solution saw and can alter no case.
pub struct HelperCall<'a> {
    /// Names it in messages.
    role: &'static str,
    helper: &'a HelperProgram,
    pub job: Job<'a>,
    pub output: PathBuf,
    feedback: PathBuf,
}

impl<'a> HelperCall<'a> {
    pub fn prepare(
        role: &'static str,
        helper: &'a HelperProgram,
        folder: &Path,
        puzzle: &Puzzle,
        trial: &Trial,
    ) -> Result<Self> {
        // The Kattis protocol requires the slash.
        let [input, answer, output, feedback] =
            ["input", "answer", "output", "feedback/"].map(|name| folder.join(name));
        write(&input, &mut trial.input.open(puzzle.decoding)?.0)?;
        write(&answer, &mut trial.answer.unwrap_or(Data::Bytes(b"")).open(puzzle.decoding)?.0)?;
        let paths = match helper.protocol {
            Protocol::Testlib => [&input, &output, &answer],
            Protocol::Cms => [&input, &answer, &output],
            Protocol::Kattis => {
                fs::create_dir(&feedback).file("make", &feedback)?;
                [&input, &answer, &feedback]
            }
        };
        let extra = trial.options.iter().flat_map(|options| options.checker_args.iter()).map(OsString::from);
        let args = paths.map(OsString::from).into_iter().chain(extra).collect();
        let job = Job { args, ..Job::new(&helper.program.command, puzzle.helper_limits.run) };
        Ok(Self { role, helper, job, output, feedback })
    }

    /// What it says of the solution, now that it has ended. `heard` gives what the solution told it.
    pub fn ruling(&self, execution: &Execution, printed: &[u8], heard: &dyn Fn() -> Spelling) -> Judgement {
        let Self { role, helper, .. } = *self;
        let on_stderr = || execution.stderr.show(&helper.program.language.crash);
        let said = self.feedback().or_else(on_stderr);
        let with = |outcome, headline: String| {
            Judgement::new(outcome, Some([headline].into_iter().chain(said.clone()).collect::<Vec<_>>().join("\n")))
        };
        let broken = |how: String| with(Outcome::JudgeError, format!("the {role} {how}"));
        let code = match execution.exit_code() {
            Ok(code) => code,
            Err(breach) => return with(Outcome::HelperBreach(breach), format!("the {role} {breach}")),
        };
        let crashed = || {
            let message = format!("the {role} crashed\n{}", on_stderr().unwrap_or_default());
            Judgement::new(Outcome::JudgeError, Some(message))
        };
        let outcome = match (helper.protocol, code) {
            (_, 0) if signs::has_lost_a_thread(&execution.stderr, &helper.program, heard) => return crashed(),
            (Protocol::Testlib, _) if signs::is_partial_credit(&execution.stderr, heard) => Outcome::Rejected,
            (Protocol::Testlib, 0) | (Protocol::Kattis, 42) => Outcome::Accepted,
            (Protocol::Kattis, 43) => Outcome::Rejected,
            // An uncaught exception exits with 1 or 2, which testlib would take for a rejection.
            (_, 1..) if signs::has_crashed(&execution.stderr, &helper.program, heard) => return crashed(),
            (Protocol::Testlib, 1 | 2 | 4 | 8) => Outcome::Rejected,
            (Protocol::Testlib, 3) => return broken("says that it or the case is at fault".to_owned()),
            (Protocol::Testlib, 7) => return broken("gave points, and scores are not supported yet".to_owned()),
            (Protocol::Testlib, _) => {
                return broken(format!("ended with exit code {code}, which is no testlib verdict"));
            }
            (Protocol::Kattis, _) => return broken(format!("ended with exit code {code}, not 42 or 43")),
            (Protocol::Cms, 0) => match first_number(printed) {
                Some(1.0) => Outcome::Accepted,
                Some(0.0) => Outcome::Rejected,
                Some(score @ 0.0..1.0) => {
                    return with(
                        Outcome::Rejected,
                        format!("scored {score}; scores are not supported yet, so only 1 passes"),
                    );
                }
                _ => return broken(format!("printed `{}`, not a score from 0 to 1", head(&mut &*printed))),
            },
            (Protocol::Cms, _) => return broken(format!("ended with exit code {code}")),
        };
        let is_unexplained = said.is_none() && outcome == Outcome::Rejected;
        Judgement::new(
            outcome,
            if is_unexplained { Some(format!("the {role} rejected it, and gave no reason")) } else { said },
        )
    }

    fn feedback(&self) -> Option<String> {
        if self.helper.protocol != Protocol::Kattis {
            return None;
        }
        ["judgemessage.txt", "judgeerror.txt", "teammessage.txt"].iter().find_map(|name| {
            let mut bytes = Vec::new();
            open_written(&self.feedback.join(name))?.take(MESSAGE_BYTES).read_to_end(&mut bytes).ok()?;
            Some(escape::block(bytes)).filter(|text| !text.is_empty())
        })
    }
}

fn first_number(printed: &[u8]) -> Option<f64> {
    String::from_utf8_lossy(printed).split_whitespace().next()?.parse().ok()
}

/// A file that a program wrote. A link is not followed: it could lead out of the sandbox.
pub fn open_written(path: &Path) -> Option<File> {
    if path.ancestors().take(2).any(Path::is_symlink) {
        return None;
    }
    text::open_regular(path).ok().map(|(file, _)| file)
}

fn write(path: &Path, content: &mut dyn Read) -> Result<()> {
    File::create(path).and_then(|mut file| io::copy(content, &mut file)).map(drop).file("write", path)
}

/// The first checker that does not accept decides.
pub fn check(evaluator: &Evaluator, runner: &mut Runner, trial: &Trial, output: &File) -> Result<Judgement> {
    let from_start = || {
        let mut output = output;
        output.rewind().map(|()| output).system("read the output back")
    };
    let heard = || {
        let mut bytes = Vec::new();
        _ = from_start().map(|output| output.take(signs::MOST_SEARCHED).read_to_end(&mut bytes));
        Spelling::of([&bytes[..]])
    };
    let mut judgement = Judgement::new(Outcome::Accepted, None);
    for checker in &evaluator.helpers.checkers {
        let folder = runner.folder_for(&checker.program.command)?;
        let call = HelperCall::prepare("checker", checker, folder.path(), evaluator.puzzle, trial)?;
        let (execution, printed) = if checker.protocol == Protocol::Kattis {
            folder.capture(&call.job, &mut from_start()?, MESSAGE_BYTES)?
        } else {
            write(&call.output, &mut from_start()?)?;
            folder.capture(&call.job, &mut io::empty(), MESSAGE_BYTES)?
        };
        judgement = call.ruling(&execution, &printed, &heard);
        if judgement.outcome != Outcome::Accepted {
            judgement.evidence().output = Some(head(&mut from_start()?));
            break;
        }
    }
    Ok(judgement)
}
