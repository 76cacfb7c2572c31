//! The lines of an answer or an output, as far as they can be shared out among tests.

use std::sync::LazyLock;

use regex_lite::Regex;

/// The lines that are not blank, without their line ends.
pub type Lines = Vec<Vec<u8>>;

/// The start of a test's answer in some contests, as in `Case #7:`.
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^(?:case|test|test case|scenario|data ?set|instance) ?#? ?(\d+)").expect("the pattern is valid")
});

pub fn split(text: &[u8]) -> Lines {
    text.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty()).map(Vec::from).collect()
}

/// Where the number is in a line that starts with a label.
fn label_number(line: &[u8]) -> Option<std::ops::Range<usize>> {
    let text = line.first().filter(|first| first.is_ascii_alphabetic()).and(line.utf8_chunks().next())?.valid();
    Some(LABEL.captures(text)?.get(1)?.range())
}

/// The text of these lines as the answer to an input of only their tests. So the labels count from 1.
pub fn join(lines: &[Vec<u8>]) -> Vec<u8> {
    let (mut text, mut labels) = (Vec::new(), 0);
    for line in lines {
        match label_number(line) {
            Some(number) => {
                labels += 1;
                text.extend([&line[..number.start], labels.to_string().as_bytes(), &line[number.end..]].concat());
            }
            None => text.extend(line),
        }
        text.push(b'\n');
    }
    text
}

/// The line at which each test's answer starts, and then the end. Known if each test has one line, or a label.
pub fn starts(answer: &[Vec<u8>], tests: usize) -> Option<Vec<usize>> {
    if answer.len() == tests {
        return Some((0..=tests).collect());
    }
    let labelled = Vec::from_iter((0..answer.len()).filter(|&at| label_number(&answer[at]).is_some()));
    (labelled.len() == tests && labelled[0] == 0).then(|| [labelled, vec![answer.len()]].concat())
}
