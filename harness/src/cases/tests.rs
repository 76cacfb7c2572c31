//! Pairing, on names alone.

use proptest::prelude::*;

use super::Role;
use super::pairing::pair;
use super::standard_names::classify;
use crate::puzzle::CaseNames;

/// The result as `case=input>answer`, then `?orphan` and `!stray`, each in order.
fn paired(files: &str, patterns: Option<&CaseNames>) -> String {
    let names = Vec::from_iter(files.split(' ').map(str::to_owned));
    let pairing = pair(&names, patterns, |_| true);
    let mut items = Vec::new();
    for mut case in pairing.cases {
        case.others.sort();
        let others = String::from_iter(case.others.iter().map(|&(_, file)| format!(">{}", names[file])));
        items.push(format!("{}={}{others}{}", case.name, names[case.input], "*".repeat(case.rivals.len())));
    }
    items.sort();
    items.extend(pairing.orphans.iter().map(|&file| format!("?{}", names[file])));
    items.extend(pairing.strays.iter().map(|&file| format!("!{}", names[file])));
    items.join(" ")
}

#[test]
fn one_rule_pairs_the_names_in_the_wild() {
    for (input, answer, name) in [
        ("in1.txt", "ans1.txt", "1"),
        ("in_1.txt", "out_1.txt", "1"),
        ("IN1.TXT", "ans1", "1"),
        ("I.1", "O.1", "1"),
        ("task.in.1a", "task.out.1a", "task.1a"),
        ("task.dummy.in.1", "task.dummy.out.1", "task.dummy.1"),
        ("cake_sample_input.txt", "cake_sample_output.txt", "cake_sample"),
        ("input1", "output1", "1"),
        ("input", "output", "input"),
        ("1.in", "1.sol", "1"),
        ("1.in", "1.OK", "1"),
        ("1.dat", "1.ans", "1"),
        ("1.stdin", "1.stdout", "1"),
        ("Test01/TASK.INP", "Test01/task.out", "Test01/TASK"),
        ("inputs/a.txt", "expected/a.txt", "a"),
        ("Input/Input2.txt", "Answers/Answer2.txt", "Input/2"),
        ("in/a", "out/a", "a"),
        ("in/01", "ans/01", "in/01"),
        ("t1/in", "t1/expected_output", "t1"),
        ("sampleInput2.txt", "sampleOutput2.txt", "sample2"),
        ("testin3", "testout3", "test3"),
        ("A.in1", "A.out1", "A1"),
        ("ok_in.txt", "ok_out.txt", "ok"),
        ("卡片.input", "卡片.expected", "卡片"),
    ] {
        assert_eq!(paired(&format!("{answer} {input}"), None), format!("{name}={input}>{answer}"));
    }
}

#[test]
fn cases_that_are_named_by_such_words_are_not_each_others_answers() {
    assert_eq!(paired("i_in i_out o_in o_out", None), "i=i_in>i_out o=o_in>o_out");
    assert_eq!(
        paired("in/no_input in/no_solution out/no_input out/no_solution", None),
        "no_input=in/no_input>out/no_input no_solution=in/no_solution>out/no_solution"
    );
    assert_eq!(paired("i.in o.in", None), "i=i.in o=o.in");
}

#[test]
fn a_case_with_a_standard_name_keeps_its_name() {
    assert_eq!(paired("in1.txt ans1.txt 1.in 1.out I.1 O.1", None), "1=1.in>1.out I.1=I.1>O.1 in1=in1.txt>ans1.txt");
    assert_eq!(paired("1.ok 1.in 1.out", None), "1=1.in>1.ok>1.out");
    assert_eq!(
        paired("in1.txt ans1.txt input1.txt output1.txt", None),
        "1=input1.txt>output1.txt in1=in1.txt>ans1.txt"
    );
}

#[test]
fn every_reading_of_a_file_is_kept() {
    assert_eq!(paired("in1 out1 ans1", None), "1=in1>ans1>out1");
    assert_eq!(paired("in1 inp1 ans1", None), "in1=in1>ans1* inp1=inp1>ans1*");
}

#[test]
fn a_lone_file_is_a_case_only_if_it_plainly_is_one() {
    assert_eq!(
        paired("in3.txt ans4.txt work_in_progress.txt input1.json I.1", None),
        "3=in3.txt ?ans4.txt !work_in_progress.txt !input1.json !I.1"
    );
    assert_eq!(
        paired("big.exp big_answer.txt expected/big.txt solution.txt expected_time.txt", None),
        "?big.exp ?big_answer.txt ?expected/big.txt !solution.txt !expected_time.txt"
    );
    assert_eq!(paired("I.1 O.1 I.2", None), "1=I.1>O.1 2=I.2");
}

#[test]
fn configured_names_come_first() {
    let names = |input, answer| CaseNames::new(input, answer).unwrap();
    assert_eq!(paired("1.q 1.R 2.q 1.in 1.out 3.r", Some(&names("*.q", "*.r"))), "1.q=1.q>1.R 1=1.in>1.out 2=2.q ?3.r");
    assert_eq!(paired("a.txt a.key.txt", Some(&names("*.txt", "*.key.txt"))), "a=a.txt>a.key.txt");
    assert_eq!(paired("1.in 1.out 1.key", Some(&names("*.in", "*.key"))), "1=1.in>1.key ?1.out");
}

proptest! {
    #[test]
    fn no_file_is_lost_no_name_is_shared_and_standard_pairs_stay(
        names in prop::collection::btree_set("((in|out|ans|t)/)?(in|input|ans|out|output|I|O|1|2|a)[._]?(1|2|in|out|sol)?(\\.txt|\\.in|\\.out)?", 1..12)
    ) {
        let names = Vec::from_iter(names);
        let pairing = pair(&names, None, |_| true);
        let in_cases = pairing.cases.iter().flat_map(|case| case.others.iter().map(|&(_, file)| file).chain([case.input]));
        let placed = std::collections::BTreeSet::from_iter(in_cases.chain(pairing.orphans.clone()).chain(pairing.strays.clone()));
        prop_assert_eq!(placed.len(), names.len());
        let case_names = std::collections::BTreeSet::from_iter(pairing.cases.iter().map(|case| &case.name));
        prop_assert_eq!(case_names.len(), pairing.cases.len());

        let folders = names.iter().map(|name| super::standard_names::split_last(name).0).collect();
        let readings = Vec::from_iter(names.iter().map(|name| classify(name, &folders)));
        for (file, (name, role)) in readings.iter().enumerate().filter_map(|(file, strictness)| Some((file, strictness.clone()?))) {
            if role != Role::Input && readings.contains(&Some((name.clone(), Role::Input))) {
                prop_assert!(pairing.cases.iter().any(|case| case.name == name && case.others.contains(&(role, file))));
            }
        }
    }
}
