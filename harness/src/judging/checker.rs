//! The testlib, Kattis and CMS protocols: how a checker or interactor is called, and what it means.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use super::trial::{Data, Trial, head};
use super::verdict::Finding;
use super::{Examiner, Kit};
use crate::model::error::{Context, Result};
use crate::model::escape;
use crate::model::puzzle::{Protocol, Puzzle};
use crate::model::verdict::Verdict;
use crate::process::{Execution, Job, Runner};
use crate::text;

const MESSAGE_BYTES: u64 = 2 << 10;

/// The files that an examiner is given. They are copies in its own folder, decoded as the
/// solution's input is, so it sees what the solution saw and can alter no case.
pub struct Papers {
    input: PathBuf,
    answer: PathBuf,
    pub output: PathBuf,
    /// Ends in a slash, as the Kattis protocol requires.
    feedback: PathBuf,
}

impl Papers {
    pub fn lay_out(folder: &Path, puzzle: &Puzzle, trial: &Trial) -> Result<Self> {
        let [input, answer, output, feedback] =
            ["input", "answer", "output", "feedback/"].map(|name| folder.join(name));
        write(&input, &mut trial.input.open(puzzle.decoding)?.0)?;
        write(&answer, &mut trial.answer.unwrap_or(Data::Bytes(b"")).open(puzzle.decoding)?.0)?;
        Ok(Self { input, answer, output, feedback })
    }

    pub fn job<'a>(&self, examiner: &'a Examiner, puzzle: &Puzzle, trial: &Trial) -> Result<Job<'a>> {
        let paths = match examiner.protocol {
            Protocol::Testlib => [&self.input, &self.output, &self.answer],
            Protocol::Cms => [&self.input, &self.answer, &self.output],
            Protocol::Kattis => {
                fs::create_dir(&self.feedback).file("make", &self.feedback)?;
                [&self.input, &self.answer, &self.feedback]
            }
        };
        let extra = trial.options.iter().flat_map(|options| &options.checker_args).map(OsString::from);
        Ok(Job {
            args: paths.map(OsString::from).into_iter().chain(extra).collect(),
            ..Job::new(&examiner.program.command, puzzle.helper_limits.run)
        })
    }

    /// What an examiner that has ended says of the solution. `role` names it in messages.
    pub fn ruling(&self, role: &str, examiner: &Examiner, execution: &Execution, printed: &[u8]) -> Finding {
        let crash_markers = &examiner.program.language.crash;
        let on_stderr = || execution.stderr.show(crash_markers);
        let said = match examiner.protocol {
            Protocol::Kattis => ["judgemessage.txt", "judgeerror.txt", "teammessage.txt"]
                .iter()
                .find_map(|name| self.feedback(name))
                .or_else(on_stderr),
            Protocol::Testlib | Protocol::Cms => on_stderr(),
        };
        let with = |verdict, headline: String| {
            Finding::new(verdict, Some([headline].into_iter().chain(said.clone()).collect::<Vec<_>>().join("\n")))
        };
        let broken = |how: String| with(Verdict::Je, format!("the {role} {how}"));
        let code = match execution.outcome() {
            Ok(code) => code,
            Err(breach) => return broken(breach.to_string()),
        };
        let verdict = match (examiner.protocol, code) {
            (Protocol::Testlib, 0) | (Protocol::Kattis, 42) => Verdict::Ac,
            (Protocol::Kattis, 43) => Verdict::Wa,
            // An uncaught exception exits with 1 or 2, which testlib would take for a rejection.
            (_, 1..) if execution.stderr.mentions(crash_markers) => {
                return Finding::new(
                    Verdict::Je,
                    Some(format!("the {role} crashed\n{}", on_stderr().unwrap_or_default())),
                );
            }
            (Protocol::Testlib, 1 | 2 | 4 | 8) => Verdict::Wa,
            (Protocol::Testlib, 3) => return broken("says that it or the case is at fault".to_owned()),
            (Protocol::Testlib, 7) => return broken("gave points, and scores are not supported yet".to_owned()),
            (Protocol::Testlib, _) => {
                return broken(format!("ended with exit code {code}, which is no testlib verdict"));
            }
            (Protocol::Kattis, _) => return broken(format!("ended with exit code {code}, not 42 or 43")),
            (Protocol::Cms, 0) => match String::from_utf8_lossy(printed)
                .split_whitespace()
                .next()
                .and_then(|score| score.parse::<f64>().ok())
            {
                Some(1.0) => Verdict::Ac,
                Some(0.0) => Verdict::Wa,
                Some(score @ 0.0..1.0) => {
                    return with(
                        Verdict::Wa,
                        format!("scored {score}; scores are not supported yet, so only 1 passes"),
                    );
                }
                _ => return broken(format!("printed `{}`, not a score from 0 to 1", head(&mut &*printed))),
            },
            (Protocol::Cms, _) => return broken(format!("ended with exit code {code}")),
        };
        Finding::new(
            verdict,
            said.or_else(|| (verdict == Verdict::Wa).then(|| format!("the {role} rejected it, and gave no reason"))),
        )
    }

    fn feedback(&self, name: &str) -> Option<String> {
        let mut bytes = Vec::new();
        open_written(&self.feedback.join(name))?.take(MESSAGE_BYTES).read_to_end(&mut bytes).ok()?;
        Some(escape::block(bytes)).filter(|text| !text.is_empty())
    }
}

/// A file that an examiner wrote. A link is not followed: it could lead out of the sandbox.
pub fn open_written(path: &Path) -> Option<File> {
    let is_linked = path.ancestors().take(2).any(Path::is_symlink);
    text::open_regular(path).ok().filter(|_| !is_linked).map(|(file, _)| file)
}

fn write(path: &Path, content: &mut dyn Read) -> Result<()> {
    File::create(path).and_then(|mut file| io::copy(content, &mut file)).map(drop).file("write", path)
}

/// The first checker that does not accept decides.
pub fn check(kit: &Kit, runner: &mut Runner, trial: &Trial, mut output: File) -> Result<Finding> {
    let mut finding = Finding::new(Verdict::Ac, None);
    for checker in &kit.checkers {
        let stage = runner.stage_for(&checker.program.command)?;
        let papers = Papers::lay_out(stage.folder(), kit.puzzle, trial)?;
        let job = papers.job(checker, kit.puzzle, trial)?;
        output.rewind().system("read the output back")?;
        let (execution, printed) = if checker.protocol == Protocol::Kattis {
            stage.capture(&job, &mut output, MESSAGE_BYTES)?
        } else {
            write(&papers.output, &mut output)?;
            stage.capture(&job, &mut io::empty(), MESSAGE_BYTES)?
        };
        finding = papers.ruling("checker", checker, &execution, &printed);
        if finding.verdict != Verdict::Ac {
            finding.output = output.rewind().ok().map(|()| head(&mut output));
            break;
        }
    }
    Ok(finding)
}
