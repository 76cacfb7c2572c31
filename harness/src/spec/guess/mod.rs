//! Guesses a spec from some inputs.
//!
//! The first step finds shapes: which numbers count what, and where a test ends. The second describes the values in the
//! simplest shape. A guess is given only if it fits every input, and inputs can be generated from it.

mod columns;
mod describe;
mod search;
mod shape;

use std::path::Path;

use super::{GUESS_MARK, Size, Spec};
use crate::text::{KIB, escape};
use shape::Input;

/// Shapes are searched for in the smallest inputs, and then tried on all.
const INPUTS_SEARCHED: usize = 6;
const BYTES_SEARCHED: usize = 16 * KIB as usize;
const SHAPES_DESCRIBED: usize = 8;
const ADVICE: &str = "# The judge wrote this from the stored inputs. Compare it with the statement, correct the bounds,\n\
                      # and then delete the first line.";

pub struct Sample {
    pub input: Vec<u8>,
    /// The number of lines in the answer, which often is the number of tests.
    pub answer_lines: Option<usize>,
}

/// `path` is where the spec would be saved.
pub fn guess(samples: &[Sample], path: &Path) -> Option<Spec> {
    guesses(samples, path, 1).pop()
}

/// Up to `most` specs that fit every sample, from the likeliest.
pub fn guesses(samples: &[Sample], path: &Path, most: usize) -> Vec<Spec> {
    let inputs = samples.iter().map(Input::of).collect::<Option<Vec<_>>>();
    let Some(mut inputs) = inputs.filter(|inputs| !inputs.is_empty()) else { return Vec::new() };
    inputs.sort_by_key(|input| input.bytes);
    let mut total = 0;
    let is_small = |input: &&Input| {
        total += input.bytes;
        total <= BYTES_SEARCHED
    };
    let searched = inputs.iter().take(INPUTS_SEARCHED).take_while(is_small).count().max(1);
    let shapes = search::shapes(&inputs[..searched]);
    let mut fitting = Vec::new();
    for shape in &shapes {
        let tests: Option<Vec<_>> = inputs.iter().map(|input| shape.tests_in(input)).collect();
        fitting.extend(tests.map(|tests| (shape.cost(&inputs, &tests), shape, tests)));
        if fitting.len() == SHAPES_DESCRIBED {
            break;
        }
    }
    fitting.sort_by_key(|(cost, ..)| *cost);
    let specs = fitting.iter().filter_map(|(_, shape, tests)| {
        let text = format!("{GUESS_MARK}\n{ADVICE}\n{}", describe::describe(shape, tests));
        let spec = Spec::parse(path, text).inspect_err(|error| log::debug!("a guess is dropped: {error}")).ok()?;
        let misfit = samples.iter().find_map(|sample| spec.check(&sample.input).err());
        misfit.iter().for_each(|misfit| log::debug!("a guess is dropped: {}\n{}", spec.explain(misfit), spec.text));
        (misfit.is_none() && spec.generate(1, Size::UpTo(10)).is_ok()).then_some(spec)
    });
    specs.take(most).collect()
}

/// The text of a spec for the user to finish, where no guess fits.
pub fn start_for(sample: Option<&Sample>) -> String {
    let input = String::from_utf8_lossy(sample.map_or(&[], |sample| &sample.input));
    let lines =
        input.lines().take(8).map(|line| format!("#     {}\n", escape::line(String::from_iter(line.chars().take(70)))));
    let start = if sample.is_some() {
        format!("# One of the stored inputs starts like this:\n{}", String::from_iter(lines))
    } else {
        String::new()
    };
    format!(
        "# Describe the input here, with one line for each line of the input. A line that starts with # is a comment.\n\
         {start}# This example has t tests. Each has n and m, then n numbers, and then a grid of n rows and m columns:\n\
         #\n# t = 1..100\n# repeat t\n#     n = 1..1000, m = 1..1000\n#     array(n, 1..1e9)\n#     grid(n, m, \".#\")\n# end\n#\n\
         # There are also string(n, \"a-z\"), choice(\"add\", \"del\"), real(0..1, 6), permutation(n), tree(n) and graph(n, m).\n"
    )
}
