//! Builds all that some puzzles need, in parallel, and each thing once.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Workshop;
use crate::build::{Failure, Order, Program};
use crate::judging::{Examiner, Kit};
use crate::model::error::{Error, Result};
use crate::model::puzzle::{Helper, Puzzle, Solution, Source};
use crate::model::verdict::Verdict;
use crate::sys::Host;

/// The verdict that all of a solution's cases get without being run, and why.
pub type Refusal = (Verdict, String);

pub struct Prepared<'a> {
    pub kit: Kit<'a>,
    /// One for each solution.
    pub programs: Vec<Result<Arc<Program>, Refusal>>,
}

type Builds<'a> = HashMap<Order<'a>, Result<Arc<Program>, Failure>>;

fn order<'a>(puzzle: &Puzzle, source: &'a Source, debug: bool) -> Order<'a> {
    Order { source, sandbox: puzzle.sandbox, debug, time_limit: puzzle.helper_limits.compile_time }
}

fn skip_reason<'a>(puzzle: &'a Puzzle, solution: &'a Solution) -> Option<&'a String> {
    puzzle.unsupported.as_ref().or(solution.skip.as_ref())
}

fn orders(puzzle: &Puzzle) -> impl Iterator<Item = Order<'_>> {
    let helpers = puzzle.helper_sources();
    let solutions = puzzle.solutions.iter().filter(|solution| skip_reason(puzzle, solution).is_none());
    let all = helpers
        .map(|source| order(puzzle, source, false))
        .chain(solutions.map(|solution| order(puzzle, &solution.source, puzzle.debug)));
    all.filter(|_| puzzle.unsupported.is_none())
}

impl Workshop {
    pub(super) fn prepare<'p>(&self, puzzles: &[&'p Puzzle]) -> Result<Vec<Prepared<'p>>> {
        let builds = self.build_all(puzzles.iter().flat_map(|puzzle| orders(puzzle)))?;
        Ok(puzzles.iter().map(|puzzle| self.assemble(puzzle, &builds)).collect())
    }

    pub(super) fn build_generator(&self, puzzle: &Puzzle, source: &Source) -> Result<Arc<Program>> {
        let builds = self.build_all([order(puzzle, source, false)].into_iter())?;
        self.helper("generator", puzzle, source, &builds).map_err(Error::Message)
    }

    fn build_all<'p>(&self, orders: impl Iterator<Item = Order<'p>>) -> Result<Builds<'p>> {
        let mut seen = HashSet::new();
        let orders: Vec<_> = orders.filter(|order| seen.insert(order.clone())).collect();
        if orders.iter().any(|order| order.sandbox) {
            Host::require_sandbox()?;
        }
        self.progress.begin("building", Some(orders.len()));
        let built = self.crew.map(&orders, |station, order| {
            let built = self.builder.build(&mut station.solution, order).map(Arc::new);
            self.progress.step(false);
            built
        })?;
        Ok(orders.into_iter().zip(built).collect())
    }

    fn helper(&self, role: &str, puzzle: &Puzzle, source: &Source, builds: &Builds) -> Result<Arc<Program>, String> {
        builds[&order(puzzle, source, false)].clone().map_err(|failure| {
            let path = self.places.show(&source.path);
            match failure {
                Failure::Compile(message) => format!("the {role} {path} does not compile:\n{message}"),
                Failure::NotInstalled(cause) | Failure::Judge(cause) => {
                    format!("the {role} {path} could not be built: {cause}")
                }
            }
        })
    }

    fn kit<'p>(&self, puzzle: &'p Puzzle, builds: &Builds) -> Result<Kit<'p>, String> {
        let examiner = |role, helper: &Helper| {
            Ok::<_, String>(Examiner {
                program: self.helper(role, puzzle, &helper.source, builds)?,
                protocol: helper.protocol,
            })
        };
        Ok(Kit {
            puzzle,
            checkers: puzzle.checkers.iter().map(|checker| examiner("checker", checker)).collect::<Result<_, _>>()?,
            interactor: puzzle.interactor.as_ref().map(|interactor| examiner("interactor", interactor)).transpose()?,
            validator: puzzle
                .validator
                .as_ref()
                .map(|validator| self.helper("validator", puzzle, validator, builds))
                .transpose()?,
        })
    }

    fn assemble<'p>(&self, puzzle: &'p Puzzle, builds: &Builds) -> Prepared<'p> {
        let kit = puzzle.unsupported.clone().map_or_else(|| self.kit(puzzle, builds), Err);
        let program = |solution: &Solution| {
            if let Some(reason) = skip_reason(puzzle, solution) {
                return Err((Verdict::Skip, reason.clone()));
            }
            match (builds[&order(puzzle, &solution.source, puzzle.debug)].clone(), &kit) {
                (Err(Failure::NotInstalled(cause)), _) if solution.optional => Err((Verdict::Skip, cause)),
                (_, Err(cause)) => Err((Verdict::Je, cause.clone())),
                (Err(Failure::Compile(message)), _) => Err((Verdict::Ce, message)),
                (Err(Failure::NotInstalled(cause) | Failure::Judge(cause)), _) => Err((Verdict::Je, cause)),
                (Ok(program), _) => Ok(program),
            }
        };
        let programs = puzzle.solutions.iter().map(program).collect();
        // With no kit, no program is there to use one.
        Prepared {
            kit: kit.unwrap_or(Kit { puzzle, checkers: Vec::new(), interactor: None, validator: None }),
            programs,
        }
    }
}
