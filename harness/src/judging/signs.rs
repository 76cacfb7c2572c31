//! Recognises failures in a program's stderr. Only the language runtime's own messages count: a program can print
//! anything, and a stack trace quotes the source.

use std::io::Read;

use memchr::memmem;

use super::trial::Data;
use crate::build::Program;
use crate::files::Decoding;
use crate::process::Tail;
use crate::text::{MIB, SearchableText};

/// How much of an input or an output is searched for text that a program may be quoting.
pub const MOST_SEARCHED: u64 = 16 * MIB;

/// How testlib's `_pc` starts its message.
pub const PARTIAL_CREDIT: &str = "partially correct (";

pub fn allocation_failed(stderr: &Tail, program: &Program, input: Data) -> bool {
    let (stderr, language) = (stderr.bytes(), &program.language);
    let sources = || Vec::from_iter(program.sources.iter().flat_map(|path| start_of(Data::File(path))));
    let is_configured_sign = |line: &[u8]| language.out_of_memory.iter().any(|text| contains(line, text));
    if lines(stderr).any(|line| is_configured_sign(line) && !lines(&sources()).any(|quoted| quoted == line)) {
        return true;
    }
    let mut signs = language.allocation_failures.iter();
    signs.any(|sign| has_in_order(stderr, sign) && !could_print(sign, &sources(), &start_of(input)))
}

/// Whether a program with this source, given this input, could have printed the sign by itself.
fn could_print(sign: &[&str], source: &[u8], input: &[u8]) -> bool {
    let is_quote = |byte: &u8| b"\"'`".contains(byte);
    // Approximately the string literals. Outside them, a source may name an error that it handles.
    let quoted =
        lines(source).filter_map(|line| line.get(line.iter().position(is_quote)?..line.iter().rposition(is_quote)?));
    let (everything, literals) = (SearchableText::of([source, input]), SearchableText::of(quoted.chain([input])));
    sign.iter().all(|text| everything.has(text)) || sign.last().is_some_and(|text| literals.has(text))
}

/// Whether a checker or an interactor died of an uncaught error. It may be quoting `solution_output`; a real stack
/// trace is then recognised because it names the helper's own file.
pub fn has_crashed(stderr: &Tail, program: &Program, solution_output: &dyn Fn() -> SearchableText) -> bool {
    let markers = Vec::from_iter(program.language.crash.iter().filter(|marker| contains(stderr.bytes(), marker)));
    if markers.is_empty() {
        return false;
    }
    let solution_output = solution_output();
    let names = program.sources.iter().filter_map(|path| path.file_name()?.to_str());
    markers
        .into_iter()
        .map(String::as_str)
        .chain(names)
        .any(|text| contains(stderr.bytes(), text) && !solution_output.has(text))
}

/// Whether one thread died of an uncaught error. The process then continues, and exits with 0.
pub fn has_lost_a_thread(stderr: &Tail, program: &Program, solution_output: &dyn Fn() -> SearchableText) -> bool {
    ["Exception in thread ", " panicked at "].iter().any(|sign| contains(stderr.bytes(), sign))
        && has_crashed(stderr, program, solution_output)
}

/// Whether a testlib checker gave part of the credit. It may then exit with any code, even 0.
pub fn is_partial_credit(stderr: &Tail, solution_output: &dyn Fn() -> SearchableText) -> bool {
    const OTHERS: [&str; 5] = ["ok ", "wrong answer ", "wrong output format ", "FAIL ", "points "];
    let Some(at) = memmem::find(stderr.bytes(), PARTIAL_CREDIT.as_bytes()) else { return false };
    let follows_another_verdict = stderr.bytes()[..at]
        .split(|&byte| byte == b'\n')
        .any(|line| OTHERS.iter().any(|word| line.starts_with(word.as_bytes())));
    !(follows_another_verdict && solution_output().has(PARTIAL_CREDIT))
}

pub fn start_of(data: Data) -> Vec<u8> {
    let mut bytes = Vec::new();
    _ = data.open(Decoding::Text).map(|(stream, _)| stream.take(MOST_SEARCHED).read_to_end(&mut bytes));
    bytes
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii)
}

fn contains(text: &[u8], part: &str) -> bool {
    has_in_order(text, &[part])
}

fn has_in_order(text: &[u8], parts: &[&str]) -> bool {
    parts.iter().try_fold(text, |rest, part| Some(&rest[memmem::find(rest, part.as_bytes())? + part.len()..])).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_may_name_an_error_but_not_quote_it() {
        let sign = ["Traceback (most recent call last)", "\nMemoryError"];
        for (source, input, could) in [
            ("try: f('x')\nexcept MemoryError: raise", "", false),
            ("raise ValueError('a\\nMemory' + 'Error')", "", true),
            ("raise ValueError(input())", "MemoryError", true),
            ("print(\"\"\"\nTraceback (most recent call last):\nMemoryError\n\"\"\")", "", true),
        ] {
            assert_eq!(could_print(&sign, source.as_bytes(), input.as_bytes()), could, "{source}");
        }
    }
}
