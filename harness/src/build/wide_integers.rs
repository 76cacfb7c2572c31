//! Rewrites a C or C++ source so that every `int` is `long long`, as a contestant does who suspects an overflow.

use regex_lite::{Captures, Regex};

/// The result may not compile, as when `max` now gets two different types.
pub fn widen(source: &mut Vec<u8>) {
    let text_in_quotes = r#""(?:[^"\\\n]|\\.)*""#;
    let must_stay = r"\b(?:long|short|define)\s+int\b|\bint\s+(?:main|argc)\b";
    let pieces = Regex::new(&format!(r"{text_in_quotes}|{must_stay}|\bint\b")).expect("the pattern is valid");
    let widened = |found: &Captures| match &found[0] {
        "int" => "long long".to_owned(),
        other => other.replace("%d", "%lld"),
    };
    *source = pieces.replace_all(&String::from_utf8_lossy(source), widened).into_owned().into_bytes();
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_plain_ints_and_their_formats_change() {
        let mut source = br#"long int d; int main(int argc) { vector<int> v; printf("int %d", (int)(1%d)); }"#.to_vec();
        super::widen(&mut source);
        let wide = r#"long int d; int main(int argc) { vector<long long> v; printf("int %lld", (long long)(1%d)); }"#;
        assert_eq!(String::from_utf8(source).unwrap(), wide);
    }
}
