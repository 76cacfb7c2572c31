//! `judge bench`.

use serde_json::{Value, json};

use crate::support::Fixture;

fn ranked(ranking: &Value) -> Vec<&str> {
    ranking["ranked"].as_array().unwrap().iter().map(|rank| rank["solution"].as_str().unwrap()).collect()
}

#[test]
fn right_solutions_are_ranked_and_flips_are_named() {
    // The gaps are far wider than any noise.
    let project = Fixture::new("");
    project.case("large", "large\n", "").case("small", "small\n", "").solution("wrong.sh", "echo 1");
    project.solution("naive.sh", "read n; [ $n = small ] || sleep 0.9");
    project.solution("tables.sh", "read n; [ $n = large ] || sleep 0.3");
    let outcome = project
        .run("bench --runs 3 --markdown m.md --html h.html --junit j.xml")
        .exits(1)
        .says("the order flips on small: naive.sh takes")
        .says("wrong.sh is not ranked");
    let ranking = &outcome.json["bench"][0];
    assert_eq!(ranked(ranking), ["tables.sh", "naive.sh"]);
    assert_eq!((&ranking["rounds"], &ranking["unranked"]), (&json!(3), &json!(["wrong.sh"])));
    let figure = |place: usize, name: &str| ranking["ranked"][place][name].as_f64().unwrap();
    assert!(figure(0, "median_ms") >= 300.0 && figure(1, "median_ms") >= 900.0 && figure(0, "memory_kib") > 0.0);
    assert_eq!(figure(0, "ratio"), 1.0);
    assert!((figure(1, "ratio") - figure(1, "median_ms") / figure(0, "median_ms")).abs() < 0.01);
    for file in ["m.md", "h.html"] {
        assert!(project.read(file).contains("the order flips on small"), "{file}");
    }
    assert!(project.read("j.xml").contains("<property name=\"ratio\" value=\"1\"/>"));
}

#[test]
fn after_a_warm_up_the_runs_take_turns_one_at_a_time() {
    let project = Fixture::new("");
    project.case("1", "", "").file("../log", "");
    for name in ["a", "b"] {
        let note = format!("printf {name} >> {}", project.outside("log").display());
        project.solution(&format!("{name}.sh"), format!("{note}; sleep 0.01; {note}"));
    }
    project.run("bench --runs 4 -j 2").exits(0);
    assert_eq!(&project.read("../log")[4..], "aabbbbaaaabbbbaa");
}

#[test]
fn runs_that_overlap_are_within_the_noise() {
    let project = Fixture::new("");
    project.case("1", "", "");
    for name in ["a", "b"] {
        // Every other run is slow.
        let flag = project.outside(name).display().to_string();
        project.solution(&format!("{name}.sh"), format!("rm {flag} || {{ touch {flag}; sleep 0.25; }}"));
    }
    let outcome = project.run("bench --runs 3").exits(0).says("is within the noise");
    assert_eq!(outcome.json["bench"][0]["ranked"][1]["within_noise"], true);
}

#[test]
fn a_solution_that_fails_in_a_later_round_is_not_ranked() {
    let project = Fixture::new("");
    project.case("1", "", "").solution("steady.sh", "true");
    project.solution("flaky.sh", format!("mkdir {}", project.outside("once").display()));
    let outcome = project.run("bench --runs 3").exits(1).gives("flaky.sh=RE steady.sh=AC");
    assert_eq!(ranked(&outcome.json["bench"][0]), ["steady.sh"]);
    project.run("bench p/flaky").exits(1).says("flaky.sh is not ranked");
}
