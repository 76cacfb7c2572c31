//! The mistakes that learners often make, each with the way out.

use std::sync::OnceLock;

use regex_lite::Regex;

use crate::text::code_lines;

struct Mistake {
    languages: &'static [&'static str],
    sign: Sign,
    hint: &'static str,
}

/// A regular expression, and where it is looked for.
enum Sign {
    /// The sign is in what the compiler or the program said.
    Said(&'static str),
    /// The sign is in a line of the source that is not a comment.
    Written(&'static str),
}

const C: &[&str] = &["c", "cpp"];
const PYTHON_3: &[&str] = &["python", "pypy"];

const MISTAKES: [Mistake; 8] = [
    Mistake {
        languages: C,
        sign: Sign::Said(r"error: [^\n]*\Wgets\W"),
        hint: "`gets` is no longer part of the language; use `fgets(s, sizeof s, stdin)`, or `getline(cin, s)` in C++",
    },
    Mistake {
        languages: C,
        sign: Sign::Said(r"(error: |undefined reference)[^\n]*\W_?itoa\W"),
        hint: "`itoa` exists only on Windows; use `sprintf(s, \"%d\", n)`, or `to_string(n)` in C++",
    },
    Mistake { languages: C, sign: Sign::Said(r"%\d*I64[du]"), hint: "`%I64d` works only on Windows; use `%lld`" },
    Mistake {
        languages: C,
        sign: Sign::Said(r"main\W+ must return|return type of \W+main\W+ is not"),
        hint: "write `int main()`, not `void main()`",
    },
    Mistake {
        languages: C,
        sign: Sign::Written(r#"freopen\s*\(\s*"[A-Za-z]:"#),
        hint: "`freopen` names a file on your own disk; remove that line, since the judge gives the input on stdin",
    },
    Mistake {
        languages: C,
        sign: Sign::Written(r#"freopen\s*\([^;]*("r[bt]?"\s*,\s*stdout|"w[bt]?"\s*,\s*stdin)"#),
        hint: "`freopen` has the wrong mode; use \"r\" for stdin, and \"w\" for stdout",
    },
    Mistake {
        languages: C,
        sign: Sign::Said(r"relocation truncated to fit|size of array[^\n]*(too large|exceeds maximum)"),
        hint: "a global array is far too large; an array of 64 million `int`s already takes 256 MB",
    },
    Mistake {
        languages: PYTHON_3,
        sign: Sign::Said(r"Missing parentheses in call to 'print'|NameError: name '(raw_input|xrange)' is not defined"),
        hint: "this is Python 2; write `print(x)`, `input()` and `range()`, or end the file's name with .py2 to run it as Python 2",
    },
];

/// The hint for the first mistake that shows. `source` is read only if a mistake may be in it.
pub fn for_failure(language: &str, said: &str, source: &dyn Fn() -> Vec<u8>) -> Option<&'static str> {
    static SIGNS: [OnceLock<Regex>; MISTAKES.len()] = [const { OnceLock::new() }; MISTAKES.len()];
    let shows = |(mistake, compiled): &(&Mistake, &OnceLock<Regex>)| {
        let is_in = |pattern: &str, text: &str| {
            !text.is_empty()
                && compiled.get_or_init(|| Regex::new(pattern).expect("the pattern is valid")).is_match(text)
        };
        match mistake.sign {
            Sign::Said(pattern) => is_in(pattern, said),
            Sign::Written(pattern) => is_in(pattern, &code_lines(&String::from_utf8_lossy(&source()), "c").join("\n")),
        }
    };
    let mut possible = MISTAKES.iter().zip(&SIGNS).filter(|(mistake, _)| mistake.languages.contains(&language));
    possible.find(shows).map(|(mistake, _)| mistake.hint)
}
