//! A Kattis package's own grader, which is given the results of a group's members and prints the group's.

use super::{Evaluator, Worker, head};
use crate::process::Job;
use crate::scoring::{Grade, Verdict};

const PRINTED_BYTES: u64 = 1 << 10;

impl Evaluator<'_> {
    pub fn grade_group(&self, worker: &mut Worker, args: &[String], members: &[Grade]) -> Result<Grade, String> {
        let grader = self.helpers.group_grader.as_ref().ok_or("the package has no grader")?;
        let line = |member: &Grade| format!("{} {:?}\n", code_of(member.verdict), member.score.unwrap_or(0.0));
        let input = String::from_iter(members.iter().map(line));
        let job = Job {
            args: args.iter().map(Into::into).collect(),
            ..Job::new(&grader.command, self.puzzle.rules.helper_limits.run)
        };
        let (execution, printed) = worker
            .run_helper(&job, PRINTED_BYTES, |_| Ok(Box::new(input.as_bytes())))
            .map_err(|error| format!("the grader could not be run: {error}"))?;
        let fault = match (execution.exit_code(), read_grade(&String::from_utf8_lossy(&printed))) {
            (Ok(0), Some(grade)) => return Ok(grade),
            (Ok(0), None) => format!("printed `{}`, not a verdict and a score", head(&mut &printed[..])),
            (Ok(code), _) => format!("ended with exit code {code}"),
            (Err(abnormal_end), _) => abnormal_end.to_string(),
        };
        let said = execution.stderr.show(&grader.language.crash).unwrap_or_default();
        Err(format!("the grader {fault}\n{said}").trim_end().to_owned())
    }
}

fn code_of(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ac => "AC",
        Verdict::Tle => "TLE",
        Verdict::Re | Verdict::Mle | Verdict::Ole => "RTE",
        _ => "WA",
    }
}

fn read_grade(printed: &str) -> Option<Grade> {
    let [code, score] = Vec::from_iter(printed.split_whitespace())[..] else { return None };
    let verdict = match code {
        "RTE" => Verdict::Re,
        _ => [Verdict::Ac, Verdict::Wa, Verdict::Tle, Verdict::Mle, Verdict::Ole]
            .into_iter()
            .find(|verdict| verdict.to_string() == code)?,
    };
    Some(Grade { verdict, score: Some(score.parse().ok().filter(|score: &f64| score.is_finite())?) })
}
