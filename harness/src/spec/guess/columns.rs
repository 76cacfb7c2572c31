//! Describes the words that stand at one place of a shape. Where the inputs leave doubt, the narrower description is
//! taken, since an input that breaks an unseen rule gives a false alarm.

use std::collections::{BTreeMap, BTreeSet};

use super::shape::{Test, integer};
use crate::spec::read::parse_number;

/// A relation between numbers is believed only if it holds this many times.
pub const FEWEST_EXAMPLES: usize = 3;
const MOST_CHOICES: usize = 6;

/// Each word, with the index of its test.
pub type Column<'a> = Vec<(usize, &'a str)>;

/// The numbers in a test's headers, which later lines may refer to.
pub struct Scalars<'a> {
    pub tests: &'a [&'a Test<'a>],
    /// `None` for a word that is not a number.
    pub names: Vec<Option<String>>,
    /// Whether it counts something, such as lines, letters or vertices.
    pub is_size: Vec<bool>,
}

impl Scalars<'_> {
    pub fn value(&self, test: usize, scalar: usize) -> i128 {
        self.tests[test].scalars[scalar].unwrap_or(0)
    }

    pub fn name(&self, scalar: usize) -> &str {
        self.names[scalar].as_deref().unwrap_or_default()
    }

    /// The numbers before `end` for which `holds` is true of every item. An item starts with its test's index.
    pub fn such_that<T>(&self, end: usize, items: &[(usize, T)], holds: impl Fn(&T, i128) -> bool) -> Vec<usize> {
        let fits = |&scalar: &usize| {
            self.names[scalar].is_some() && items.iter().all(|(test, item)| holds(item, self.value(*test, scalar)))
        };
        (0..end.min(self.names.len())).filter(fits).collect()
    }

    /// The number that the values could be indices up to. A size is preferred, and then the first.
    pub fn bound_of(&self, end: usize, values: &[(usize, i128)]) -> Option<usize> {
        let bounds = self.such_that(end, values, |&value, bound| (0..=bound).contains(&value));
        bounds.into_iter().min_by_key(|&scalar| (!self.is_size[scalar], scalar))
    }

    /// The number that is the length of each word.
    pub fn length_of(&self, end: usize, column: &Column) -> Option<usize> {
        self.such_that(end, column, |word, length| word.chars().count() as i128 == length).pop()
    }

    /// `None` if any word is not an integer, or if the words are strings of digits, such as `0110`.
    pub fn integers(&self, end: usize, column: &Column) -> Option<Vec<(usize, i128)>> {
        let values: Vec<_> = column.iter().map(|&(test, word)| Some((test, integer(word)?))).collect::<Option<_>>()?;
        let words = || column.iter().map(|(_, word)| word);
        let is_binary = words().all(|word| word.bytes().all(|byte| b"01".contains(&byte)));
        let has_counted_length =
            words().any(|word| word.len() >= if is_binary { 2 } else { 4 }) && self.length_of(end, column).is_some();
        // A power of ten is a bound from the statement, and not a string of bits.
        let has_bits = is_binary && words().any(|word| word.len() >= 4 && word[1..].contains('1'));
        (!has_counted_length && !has_bits).then_some(values)
    }

    /// An item for the column. `end` is the number of scalars that come before it.
    pub fn item(&mut self, end: usize, column: &Column) -> String {
        if let Some(values) = self.integers(end, column) {
            let [low, high] = ends(&values);
            let is_believed = |bound: &usize| self.is_size[*bound] || values.len() >= FEWEST_EXAMPLES;
            let bound = self
                .bound_of(end, &values)
                .filter(|bound| is_believed(bound) && values.iter().any(|(_, value)| *value > 1));
            return format!("{low}..{}", bound.map_or(high.as_str(), |bound| self.name(bound)));
        }
        real(column).or_else(|| choice(column)).unwrap_or_else(|| {
            format!(
                "string({}, {})",
                self.length(end, column),
                alphabet(column.iter().flat_map(|(_, word)| word.chars()))
            )
        })
    }

    pub fn length(&mut self, end: usize, column: &Column) -> String {
        let lengths = BTreeSet::from_iter(column.iter().map(|(_, word)| word.chars().count() as i128));
        match (self.length_of(end, column), lengths.first().copied(), lengths.last().copied().unwrap_or(1)) {
            (Some(scalar), _, longest) if longest > 1 => {
                self.is_size[scalar] = true;
                self.name(scalar).to_owned()
            }
            (_, Some(shortest), longest)
                if shortest == longest && (column.len() >= FEWEST_EXAMPLES || longest == 1) =>
            {
                longest.to_string()
            }
            (.., longest) => format!("1..{}", rounded_up(longest)),
        }
    }
}

/// The next power of ten, as statements write it.
pub fn rounded_up(value: i128) -> String {
    match (1..=19).find(|&power| 10i128.pow(power) >= value) {
        Some(power @ ..=4) => 10i128.pow(power).to_string(),
        Some(power) => format!("1e{power}"),
        None => "2^64".to_owned(),
    }
}

/// Likely bounds for the values.
pub fn ends(values: &[(usize, i128)]) -> [String; 2] {
    let distinct = BTreeSet::from_iter(values.iter().map(|(_, value)| *value));
    let (least, most) = (distinct.first().copied().unwrap_or(1), distinct.last().copied().unwrap_or(1));
    // Many values of only a few kinds are flags or types.
    if least >= -1 && most <= 3 && values.len() >= 2 * (most - least + 1).max(2) as usize && distinct.len() > 1 {
        return [least, most].map(|end| end.to_string());
    }
    let high = rounded_up(most.max(-least));
    // Several times -1, and nothing less, is a mark for "none".
    let is_signed = least < -1 || values.iter().filter(|(_, value)| *value == -1).count() == 1;
    [if is_signed { format!("-{high}") } else { least.min(1).to_string() }, high]
}

fn real(column: &Column) -> Option<String> {
    let digits = column
        .iter()
        .filter_map(|(_, word)| Some(word.split_once('.')?.1.len() as u32))
        .max()
        .filter(|digits| *digits <= 18)?;
    let values: Vec<_> = column.iter().map(|(_, word)| parse_number(word, digits)).collect::<Option<_>>()?;
    let (least, largest) = (*values.iter().min()?, values.iter().map(|value| value.unsigned_abs()).max()?);
    let high = if largest <= 10u128.pow(digits) {
        "1".to_owned()
    } else {
        rounded_up(largest.div_ceil(10u128.pow(digits)) as i128)
    };
    let low = match least {
        ..0 => format!("-{high}"),
        0 => "0".to_owned(),
        _ => format!("1e-{digits}"),
    };
    Some(format!("real({low}..{high}, {digits})"))
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// A few words that come again and again are commands or names of things.
fn choice(column: &Column) -> Option<String> {
    let words = BTreeSet::from_iter(column.iter().map(|(_, word)| *word));
    let is_sign = words.iter().all(|word| word.chars().count() == 1) && words.len() <= 4;
    let are_repeated = column.len() >= FEWEST_EXAMPLES && 3 * words.len() <= 2 * column.len();
    let is_text = words.iter().all(|word| word.chars().any(char::is_alphabetic));
    let texts = Vec::from_iter(words.iter().map(|word| quoted(word))).join(", ");
    (words.len() <= MOST_CHOICES && (is_sign || are_repeated && is_text))
        .then(|| if words.len() == 1 { texts } else { format!("choice({texts})") })
}

/// The whole of a class of characters is taken if the examples have many of its members.
pub fn alphabet(characters: impl Iterator<Item = char>) -> String {
    let mut times = BTreeMap::<_, usize>::new();
    characters.for_each(|character| *times.entry(character).or_default() += 1);
    let mut text = String::new();
    for (class, most_listed) in [('a'..='z', 4), ('A'..='Z', 5), ('0'..='9', 3)] {
        let (kinds, total) =
            times.range(class.clone()).fold((0, 0), |(kinds, total), (_, times)| (kinds + 1, total + times));
        if kinds > most_listed
            || kinds > 2 && 2 * total < 3 * kinds && times.keys().all(|character| character.is_alphanumeric())
        {
            text += &format!("{}-{}", class.start(), class.end());
            times.retain(|character, _| !class.contains(character));
        }
    }
    // In a grid the first character is the open cell. A `-` stands for itself only at the end.
    let mut listed = Vec::from_iter(times.into_keys());
    listed.sort_by_key(|&character| (character == '-', character != '.'));
    text.extend(listed);
    quoted(&text)
}
