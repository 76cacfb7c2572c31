//! Where the inputs come from, if the puzzle has neither a generator nor a spec.

use crate::context::Context;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::files::{self, Existing};
use crate::puzzle::{NewCases, Puzzle};
use crate::report::formats::{BOLD, DIM, PLAIN};
use crate::search::{Generators, samples};
use crate::spec::{self, Sample, Spec};
use crate::text::{count, escape};

/// The puzzle's own source of inputs, or else a spec that is guessed, shown and saved.
pub fn generators<'a>(context: &Context, engine: &Engine, puzzle: &'a Puzzle) -> Result<Generators<'a>> {
    let has_own = puzzle.authoring.generator.is_some() || !puzzle.authoring.seeded_calls.is_empty();
    if has_own {
        let generators = Generators::build(engine, puzzle)?;
        if let Some(spec) = generators.generating_spec().filter(|spec| spec.is_guessed()) {
            context.console.warn(why_outdated(engine, puzzle, spec)?.as_slice());
        }
        return Ok(generators);
    }
    let samples = Vec::from_iter(samples(puzzle)?.into_iter().map(|(_, sample)| sample));
    let path = puzzle.case_folder.spec_path();
    let (shown, is_saved) = (engine.places.show(&path), can_save(engine, puzzle));
    let Some(spec) = spec::guess(&samples, &path) else { return Err(no_guess(engine, puzzle, &samples)) };
    if is_saved {
        files::write(&path, &spec.text, Existing::Keep)?;
    }
    context.console.show_page(|page| {
        let place = if is_saved { format!("and saved in {shown}") } else { "and not saved".to_owned() };
        page.paragraph(
            &format!("the form of the input was guessed from {}, {place}:", count(samples.len(), "case")),
            BOLD,
        );
        spec.text
            .lines()
            .filter(|line| !line.starts_with('#'))
            .for_each(|line| page.indented(&escape::line(line), PLAIN));
        if is_saved {
            page.paragraph(
                &format!("compare it with the statement, correct it, and then delete its line `{}`", spec::GUESS_MARK),
                DIM,
            );
        }
        page.blank();
    });
    Ok(Generators::of_spec(puzzle, spec))
}

/// Whether the puzzle has a place for new files.
pub fn can_save(engine: &Engine, puzzle: &Puzzle) -> bool {
    engine.places.is_writable() && puzzle.case_folder.new_cases != NewCases::Nowhere
}

/// The user may have edited the guess, so it is never replaced.
fn why_outdated(engine: &Engine, puzzle: &Puzzle, spec: &Spec) -> Result<Option<String>> {
    let misfit = samples(puzzle)?.into_iter().find_map(|(case, sample)| Some((case, spec.check(&sample.input).err()?)));
    Ok(misfit.map(|(case, misfit)| {
        let [case, path] = [&case.input, &spec.path].map(|path| engine.places.show(path));
        format!(
            "{case} does not fit the guess in {path}: {}; correct that file, or delete it for a new guess",
            spec.explain(&misfit)
        )
    }))
}

fn no_guess(engine: &Engine, puzzle: &Puzzle, samples: &[Sample]) -> Error {
    let path = puzzle.case_folder.spec_path();
    let cause = if samples.is_empty() { "it has no case to guess from" } else { "no guess fits all of its inputs" };
    let advice = if can_save(engine, puzzle) {
        let smallest = samples.iter().min_by_key(|sample| sample.input.len());
        if let Err(error) = files::write(&path, spec::start_for(smallest), Existing::Keep) {
            return error;
        }
        format!("Describe the input in {}, which now has an example, or write a generator", engine.places.show(&path))
    } else {
        "Give a spec or a generator with --generator FILE".to_owned()
    };
    Error::message(format!(
        "{} has no generator, and {cause}.\n{advice}. A generator is run as `generator SEED SIZE` and prints one input.",
        puzzle.name
    ))
}
