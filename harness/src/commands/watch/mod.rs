//! `judge watch`: judges again whenever a file is saved.
//!
//! A save only means that something may have changed. The files' contents decide what is judged again,
//! so it makes no difference how an editor saves.

mod keys;
mod saves;

use std::collections::HashMap;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::Args;

use crate::cache::Digest;
use crate::cases::editors;
use crate::config;
use crate::context::{
    Command, Context, Group, Question, Selectors, Status, Stopping, SummaryFiles, explain, parse_args,
};
use crate::engine::{BuiltPlan, EarlierResults, Judged, JudgingOptions, Policy, ScheduleOptions, Tracing};
use crate::error::{Error, Result};
use crate::places::Kind;
use crate::project::{Need, folder_of_config, locate};
use crate::puzzle::Case;
use crate::report::formats::{BAD, Detail, NoExtension, PLAIN, Page};
use crate::report::{PuzzleReport, Report, SolutionReport};
use crate::text::some_of;
use keys::{Key, Keyboard};
use saves::{Dependencies, Saves};

pub const COMMAND: Command = Command {
    name: "watch",
    group: Group::MOST_USED,
    about: "Judge again each time that you save a file",
    examples: &["judge watch card-swap", "judge watch a.cpp"],
    add_args: Watch::augment_args,
    run: |context, matches| watch(context, &parse_args(matches)),
};

#[derive(Args)]
struct Watch {
    #[command(flatten)]
    selectors: Selectors,
    #[command(flatten)]
    judging: JudgingOptions,
    #[command(flatten)]
    stopping: Stopping,
}

const CLEAR_SCREEN: &[u8] = b"\x1b[2J\x1b[H";

/// The rows below the report: the "watching" line and the cursor's line.
const ROWS_BELOW: usize = 2;

fn watch(context: &Context, args: &Watch) -> Result<Status> {
    // If there is no project, the first round says so, unless the selectors are loose files.
    let (host, places) =
        (context.host()?, context.places().or_else(|_| locate::at(context.common.directory.as_deref()))?);
    let mut saves = Saves::new(host, &places.root)?;
    let mut screen = Screen {
        context,
        args,
        earlier: EarlierResults::default(),
        shown: HashMap::new(),
        warnings: Vec::new(),
        has_shown: false,
        keyboard: Keyboard::new(host),
        first_failure: None,
        pressed: None,
    };
    while host.cancel.exit_code().is_none() && screen.pressed != Some(Key::Quit) {
        saves.watch_new_folders(&places, &args.selectors.names, args.judging.cases.as_deref())?;
        let mut dependencies = Dependencies::default();
        dependencies.note_if_link(&places.root.join(config::FILE_NAME));
        let contest = folder_of_config(&places.root);
        if contest != places.root {
            dependencies.note(&contest.join(config::FILE_NAME));
        }
        screen.round(&mut dependencies)?;
        screen.explain_if_asked();
        context.trim_cache();
        saves.wait(&dependencies);
        screen.pressed = screen.keyboard.as_ref().and_then(Keyboard::take);
    }
    Ok(Status::AsExpected)
}

struct Screen<'a> {
    context: &'a Context,
    args: &'a Watch,
    earlier: EarlierResults,
    /// The outcome that was last shown for each solution.
    shown: HashMap<String, String>,
    warnings: Vec<String>,
    has_shown: bool,
    keyboard: Option<Keyboard>,
    /// The label of the first solution on the screen that fails a case.
    first_failure: Option<String>,
    /// The key that started this round.
    pressed: Option<Key>,
}

impl Screen<'_> {
    fn round(&mut self, dependencies: &mut Dependencies) -> Result<()> {
        let console = &self.context.console;
        if self.pressed == Some(Key::RunAgain) {
            self.earlier = EarlierResults::default();
        }
        if matches!(self.pressed, Some(Key::RunAgain | Key::ShowAll)) {
            self.shown.clear();
        }
        match self.judge(dependencies) {
            Ok((report, origins)) if !report.interrupted || self.context.signal_exit_code().is_some() => {
                self.show(report, &origins)
            }
            Ok(_) | Err(Error::Cancelled) => {}
            // After the first round an error does not stop the command, since the next save may fix it.
            Err(error) if self.has_shown || matches!(error, Error::Located(_)) => {
                self.begin_screen();
                self.shown.clear();
                self.first_failure = None;
                console.error(&error);
                self.end_screen();
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Also returns the lines that say which cases were found for loose files.
    fn judge(&self, dependencies: &mut Dependencies) -> Result<(Report, Vec<String>)> {
        let (context, Watch { selectors, judging, stopping }) = (self.context, self.args);
        let started = context.elapsed_ms();
        let (engine, selection) = context.open_silently(Need::Cases, judging, &selectors.names)?;
        let origins = context.origins_of_cases(&selection, judging);
        let mut plan = context.plan_runnable(selection, &selectors.cases.globs)?;
        plan.files(&engine.places).for_each(|path| dependencies.note_if_link(&path));
        // An editor hides its files, and the cases of a loose file may be anywhere.
        let is_unwatched = |path: &&PathBuf| engine.places.kind == Kind::Loose || editors::source_of(path).is_some();
        let case_files = plan.puzzles.iter().flat_map(|selected| &selected.puzzle.cases).flat_map(Case::paths);
        case_files.filter(is_unwatched).for_each(|path| dependencies.note(path));
        engine.places.archives.all().iter().for_each(|(_, archive)| dependencies.note(archive));
        let rules = ScheduleOptions {
            fail_fast: stopping.fail_fast,
            run_all: stopping.run_all,
            earlier: Some(&self.earlier),
            repeat: None,
            names_tests: true,
        };
        let Judged { report, fingerprint, .. } =
            BuiltPlan::new(&engine, &mut plan, Policy { tracing: Tracing::On, ..engine.policy })?
                .judge(rules, &context.advice(judging, &engine.places));
        dependencies.programs = fingerprint;
        Ok((Report { elapsed_ms: context.elapsed_ms() - started, ..report }, origins))
    }

    /// A save stops the search, since it may have changed the program.
    fn explain_if_asked(&mut self) {
        let Some(label) = self.first_failure.clone().filter(|_| self.pressed == Some(Key::Why)) else { return };
        self.begin_screen();
        let (context, Watch { selectors, judging, .. }) = (self.context, self.args);
        let explained = context.open(judging, &selectors.names).and_then(|(engine, selection)| {
            let (files, advice) =
                (&SummaryFiles { json: None, markdown: None }, &context.advice(judging, &engine.places));
            explain(
                context,
                &engine,
                selection,
                &Question { cases: &selectors.cases.globs, only: Some(&label), files, advice },
            )
        });
        match explained {
            Err(Error::Cancelled) => return self.shown.clear(),
            Err(error) => context.console.error(&error),
            Ok(_) => {}
        }
        self.end_screen();
    }

    /// Shows the solutions that the save affected, and names the others that still fail.
    fn show(&mut self, mut report: Report, origins: &[String]) {
        let outcome = |solution: &SolutionReport| {
            let cases: Vec<_> =
                solution.cases.iter().map(|result| (&result.case, result.verdict, result.wall_ms)).collect();
            let outcome = (solution.ok, &solution.message, &solution.groups, solution.score, cases);
            Digest::default().add_json(&outcome).finish()
        };
        let outcomes = report.solutions.iter().map(|solution| (solution.label(), outcome(solution))).collect();
        let before = std::mem::replace(&mut self.shown, outcomes);
        let console = &self.context.console;
        let warned_before = std::mem::replace(&mut self.warnings, report.warnings.to_vec());
        if before == self.shown && warned_before == self.warnings {
            return console.end_progress();
        }
        let has_changed =
            |solution: &SolutionReport| before.get(&solution.label()) != self.shown.get(&solution.label());
        // With no maximum score, a solution's score is useful only beside the scores of the others.
        let is_compared = |puzzle: &&PuzzleReport| {
            puzzle.scoring.as_ref().is_some_and(|scoring| scoring.is_open_ended())
                && report.solutions_of(puzzle).into_iter().any(has_changed)
        };
        let shown_whole = Vec::from_iter(report.puzzles.iter().filter(is_compared).map(|puzzle| puzzle.name.clone()));
        let is_affected = |solution: &SolutionReport| has_changed(solution) || shown_whole.contains(&solution.puzzle);
        let unaffected = Vec::from_iter(report.solutions.extract_if(.., |solution| !is_affected(solution)));
        report.settle();
        let fails_a_case = |solution: &&SolutionReport| !solution.ok && solution.surprises().any(|result| result.ran);
        self.first_failure = report.solutions.iter().chain(&unaffected).find(fails_a_case).map(SolutionReport::label);

        self.begin_screen();
        origins.iter().for_each(|line| console.remark(line));
        console.warn(&report.warnings);
        let page_with = |detail| {
            let mut page = console.page();
            if !report.solutions.is_empty() {
                page.report(&report, &NoExtension, detail);
            }
            show_still_failing(&mut page, &unaffected);
            page
        };
        let mut page = page_with(console.detail);
        // The first failure matters most, and would be the first to scroll away.
        if let Some(rows) = console.height().map(|height| height.saturating_sub(ROWS_BELOW + origins.len()))
            && self.pressed != Some(Key::ShowAll)
            && page.rows() > rows
            && console.detail != Detail::Verbose
            && !report.ok
        {
            page = page_with(Detail::Quiet);
            page.fit(rows, if self.keyboard.is_some() { "the key a" } else { "`judge`" });
        }
        console.show(&page.text);
        self.end_screen();
    }

    fn begin_screen(&mut self) {
        let separator = if io::stdout().is_terminal() { CLEAR_SCREEN } else { b"\n" };
        if std::mem::replace(&mut self.has_shown, true) {
            self.context.console.write_raw(|out| out.write_all(separator));
        }
    }

    fn end_screen(&self) {
        let keys = self.keyboard.as_ref().map(|_| Keyboard::help(self.first_failure.is_some()));
        self.context.console.remark(&format!("watching for saves; {}", keys.as_deref().unwrap_or("Ctrl-C stops")));
    }
}

/// Names the failing solutions that a save did not affect.
fn show_still_failing(page: &mut Page, solutions: &[SolutionReport]) {
    let failing = solutions.iter().filter(|solution| !solution.ok);
    let failing = Vec::from_iter(failing.map(|solution| format!("{} ({})", solution.label(), solution.verdict)));
    if !failing.is_empty() {
        page.labelled("still failing: ", BAD, &some_of(failing.into_iter()), PLAIN);
    }
}
