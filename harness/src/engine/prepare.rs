//! Builds all that some puzzles need, in parallel, and each thing once.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Engine;
use super::plan::puzzle_terms;
use super::twins::Twins;
use crate::build::{Build, BuildError, BuildRequest, Bundle, Program, Symbols};
use crate::cache::fingerprint::{Fingerprint, Scope};
use crate::error::Result;
use crate::judging::{Evaluator, HelperProgram, Helpers, ValidatorProgram};
use crate::process::sandbox;
use crate::puzzle::define::Define;
use crate::puzzle::{Helper, Puzzle, Solution, Source, Validator};
use crate::scoring::verdict::Verdict;

/// Whether to learn which files the programs read as they run. It costs a little time at each start.
#[derive(Clone, Copy, PartialEq)]
pub enum Tracing {
    Off,
    On,
}

pub struct BuiltPuzzle<'a> {
    pub evaluator: Evaluator<'a>,
    pub solutions: Vec<BuiltSolution<'a>>,
    pub twins: Arc<Twins>,
    /// Why its helpers could not be built.
    pub helper_fault: Option<String>,
    helper_builds: Vec<Arc<Build>>,
}

pub struct BuiltHelper {
    /// The error says why there is none.
    pub program: Result<Arc<Program>, String>,
    pub build: Arc<Build>,
}

pub struct BuiltSolution<'a> {
    pub solution: &'a Solution,
    pub program: Result<Arc<Program>, NotRun>,
    /// `None` if it was skipped unbuilt.
    build: Option<Arc<Build>>,
}

/// The verdict that all of a solution's cases get without being run, and why.
pub struct NotRun {
    pub verdict: Verdict,
    pub cause: String,
}

impl BuiltPuzzle<'_> {
    /// For each solution, all that its verdicts depend on but the cases, with what its runs so far have read.
    pub fn fingerprints(&self, scope: &Scope) -> Vec<Fingerprint> {
        let mut shared = self.fingerprint_of_helpers(scope);
        shared.add_terms(puzzle_terms(self.evaluator.puzzle));
        let of_solution = |solution: &BuiltSolution| {
            let mut fingerprint = solution.fingerprint(scope);
            fingerprint.include(&shared);
            fingerprint
        };
        self.solutions.iter().map(of_solution).collect()
    }

    pub fn fingerprint_of_helpers(&self, scope: &Scope) -> Fingerprint {
        let mut all = Fingerprint::default();
        self.helper_builds.iter().for_each(|build| all.include(&build.fingerprint(scope)));
        all
    }

    pub fn key_of_helpers(&self) -> Vec<String> {
        self.helper_builds.iter().map(|build| build.key()).collect()
    }
}

impl BuiltSolution<'_> {
    /// Of its program alone.
    pub fn fingerprint(&self, scope: &Scope) -> Fingerprint {
        self.build.as_ref().map(|build| build.fingerprint(scope)).unwrap_or_default()
    }

    pub fn key(&self) -> Option<String> {
        self.build.as_ref().map(|build| build.key())
    }
}

impl Engine {
    pub fn prepare<'p>(&self, puzzles: &[&'p Puzzle], tracing: Tracing) -> Result<Vec<BuiltPuzzle<'p>>> {
        Ok(self.prepare_with_generators(puzzles, &[], tracing)?.0)
    }

    /// Each generator comes with its puzzle.
    pub(super) fn prepare_with_generators<'p>(
        &self,
        puzzles: &[&'p Puzzle],
        generators: &[(&'p Puzzle, &'p Source)],
        tracing: Tracing,
    ) -> Result<(Vec<BuiltPuzzle<'p>>, Vec<BuiltHelper>)> {
        let needs = |puzzle| Needs { puzzle, tracing, symbols: None };
        let requests = Vec::from_iter(generators.iter().map(|&(puzzle, source)| needs(puzzle).helper(source)));
        let builds =
            self.build_all(puzzles.iter().flat_map(|&puzzle| needs(puzzle).all()).chain(requests.clone()).collect())?;
        let generator = |request| BuiltHelper {
            program: self.helper("generator", request, &builds),
            build: Arc::clone(&builds[request]),
        };
        Ok((
            puzzles.iter().map(|&puzzle| self.assemble(needs(puzzle), &builds)).collect(),
            requests.iter().map(generator).collect(),
        ))
    }

    /// Its solutions are built for a tool to look into.
    pub fn prepare_with<'p>(&self, puzzle: &'p Puzzle, symbols: Option<Symbols>) -> Result<BuiltPuzzle<'p>> {
        let needs = Needs { puzzle, tracing: Tracing::Off, symbols };
        Ok(self.assemble(needs, &self.build_all(needs.all())?))
    }

    pub fn build_bundle(&self, puzzle: &Puzzle, site_defines: &[Define]) -> Result<Bundle, BuildError> {
        let request = request_for(puzzle, &puzzle.solutions[0]);
        self.progress.begin("bundling", None);
        self.workers.alone(|worker| self.builder.bundle(&mut worker.solution, &request, site_defines))
    }

    pub fn build_generators<'p>(
        &self,
        puzzle: &'p Puzzle,
        sources: impl Iterator<Item = &'p Source>,
    ) -> Result<Vec<BuiltHelper>> {
        Ok(self.prepare_with_generators(&[], &Vec::from_iter(sources.map(|source| (puzzle, source))), Tracing::Off)?.1)
    }

    fn build_all<'p>(&self, mut requests: Vec<BuildRequest<'p>>) -> Result<Builds<'p>> {
        let mut seen = HashSet::new();
        requests.retain(|request| seen.insert(request.clone()));
        if requests.iter().any(|request| request.sandbox) {
            sandbox::require()?;
        }
        self.builder.expect(&requests, self.workers.count());
        self.progress.begin("building", Some(requests.len()));
        let builds = self.workers.map(&requests, |worker, request| {
            let build = Arc::new(self.builder.build(&mut worker.solution, request));
            self.progress.step(false);
            build
        })?;
        Ok(requests.into_iter().zip(builds).collect())
    }

    fn helper(&self, role: &str, request: &BuildRequest, builds: &Builds) -> Result<Arc<Program>, String> {
        builds[request].program.clone().map_err(|error| {
            let path = self.places.show(&request.source.path);
            match error {
                BuildError::Compile(message) => format!("the {role} {path} does not compile:\n{message}"),
                BuildError::NotInstalled(cause) | BuildError::Judge(cause) => {
                    format!("the {role} {path} could not be built: {cause}")
                }
            }
        })
    }

    fn helpers(&self, needs: Needs, builds: &Builds) -> Result<Helpers, String> {
        let program = |role, source| self.helper(role, &needs.helper(source), builds);
        let with_protocol = |role, Helper { source, protocol }: &Helper| {
            self.helper(role, &needs.helper(source), builds)
                .map(|program| HelperProgram { program, protocol: *protocol })
        };
        let validator = |terms: &Validator| {
            self.helper("validator", &needs.helper(&terms.source), builds)
                .map(|program| ValidatorProgram { program, terms: terms.clone() })
        };
        let Puzzle { checkers, interactor, validators, group_grader, .. } = needs.puzzle;
        Ok(Helpers {
            checkers: checkers.iter().map(|checker| with_protocol("checker", checker)).collect::<Result<_, _>>()?,
            interactor: interactor.as_ref().map(|interactor| with_protocol("interactor", interactor)).transpose()?,
            validators: validators
                .iter()
                .filter(|terms| self.can_run(terms, needs, builds))
                .map(validator)
                .collect::<Result<_, _>>()?,
            group_grader: group_grader.as_ref().map(|grader| program("grader", grader)).transpose()?,
        })
    }

    /// A package's validator may be in a language that is not there.
    fn can_run(&self, Validator { source, optional, .. }: &Validator, needs: Needs, builds: &Builds) -> bool {
        let (Err(BuildError::NotInstalled(cause)), true) = (&builds[&needs.helper(source)].program, optional) else {
            return true;
        };
        self.warn(format!("the validator {} is not run: {cause}", self.places.show(&source.path)));
        false
    }

    fn assemble<'p>(&self, needs: Needs<'p>, builds: &Builds) -> BuiltPuzzle<'p> {
        let puzzle = needs.puzzle;
        let helpers = if puzzle.unsupported.is_some() { Ok(Helpers::default()) } else { self.helpers(needs, builds) };
        let built = |solution: &'p Solution| {
            let not_run = |verdict, cause: &String| Err(NotRun { verdict, cause: cause.clone() });
            if let Some(cause) = puzzle.unsupported.as_ref().or(solution.fault.as_ref()) {
                return BuiltSolution { solution, program: not_run(Verdict::Je, cause), build: None };
            } else if let Some(reason) = &solution.skip {
                return BuiltSolution { solution, program: not_run(Verdict::Skip, reason), build: None };
            }
            let build = &builds[&needs.solution(solution)];
            let program = match (&build.program, &helpers) {
                (Err(BuildError::NotInstalled(cause)), _) if solution.optional => not_run(Verdict::Skip, cause),
                (_, Err(cause)) => not_run(Verdict::Je, cause),
                (Err(BuildError::Compile(message)), _) => not_run(Verdict::Ce, message),
                (Err(BuildError::NotInstalled(cause) | BuildError::Judge(cause)), _) => not_run(Verdict::Je, cause),
                (Ok(program), _) => Ok(Arc::clone(program)),
            };
            BuiltSolution { solution, program, build: Some(Arc::clone(build)) }
        };
        BuiltPuzzle {
            solutions: puzzle.solutions.iter().map(built).collect(),
            twins: Arc::new(Twins::among(&puzzle.cases)),
            helper_fault: helpers.as_ref().err().cloned(),
            helper_builds: puzzle
                .helper_sources()
                .filter_map(|source| builds.get(&needs.helper(source)).cloned())
                .collect(),
            // Where the helpers could not be built, no solution is there to need them.
            evaluator: Evaluator::new(puzzle, helpers.unwrap_or_default()),
        }
    }
}

pub fn request_for<'a>(puzzle: &'a Puzzle, solution: &'a Solution) -> BuildRequest<'a> {
    Needs { puzzle, tracing: Tracing::Off, symbols: None }.solution(solution)
}

type Builds<'a> = HashMap<BuildRequest<'a>, Arc<Build>>;

/// The builds that one puzzle asks for.
#[derive(Clone, Copy)]
struct Needs<'a> {
    puzzle: &'a Puzzle,
    tracing: Tracing,
    symbols: Option<Symbols>,
}

impl<'a> Needs<'a> {
    fn helper<'s>(self, source: &'s Source) -> BuildRequest<'s> {
        let (sandbox, time_limit) = (self.puzzle.sandbox, self.puzzle.helper_limits.compile_time);
        BuildRequest {
            source,
            sandbox,
            debug: false,
            symbols: None,
            defines: &[],
            has_rivals: false,
            traced: self.tracing == Tracing::On,
            time_limit,
            draft: None,
        }
    }

    fn solution(self, solution: &'a Solution) -> BuildRequest<'a> {
        BuildRequest {
            debug: self.puzzle.debug,
            symbols: self.symbols,
            defines: &self.puzzle.defines,
            has_rivals: !solution.guest,
            ..self.helper(&solution.source)
        }
    }

    fn all(self) -> Vec<BuildRequest<'a>> {
        if self.puzzle.unsupported.is_some() {
            return Vec::new();
        }
        let solutions =
            self.puzzle.solutions.iter().filter(|solution| solution.skip.is_none() && solution.fault.is_none());
        let helpers = self.puzzle.helper_sources().map(|source| self.helper(source));
        helpers.chain(solutions.map(|solution| self.solution(solution))).collect()
    }
}
