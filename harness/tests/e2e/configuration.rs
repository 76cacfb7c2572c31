//! judge.toml.

use crate::support::Fixture;

fn project(config: &str) -> Fixture {
    let project = Fixture::new(config);
    project.solution("bfs.sh", "cat").case("1", "1", "1");
    project
}

#[test]
fn a_misspelt_key_is_shown_at_its_line_with_the_nearest() {
    insta::assert_snapshot!(project("# Limits.\n[defaults]\ntime_limt = '1s'").judge("").exits(2).stderr);
}

#[test]
fn every_kind_of_fault_is_located() {
    for (config, advice) in [
        ("\n[default]", "did you mean `defaults`?"),
        ("\ntime_limit = 1", "it belongs under [defaults]"),
        ("[defaults]\ncompare = 'token'", "did you mean `tokens`?"),
        ("[defaults]\ntime_limit = 'fast'", "`fast` is not a time"),
        ("[defaults]\ntime_limit = '1,5'", "the comma"),
        ("[defaults]\nmemory_limit = 0", "not between"),
        ("[defaults]\nmemory_limit = '500ms'", "`500ms` is not a size"),
        ("\n[puzzle.zebra]", "there is no puzzle `zebra`"),
        ("[puzzle.p]\ntolerance = 0.1\nchecker = 'judge.toml'", "judged by its checker"),
        ("[defaults]\nignore_case = true\ninteractor = 'judge.toml'", "judged by its interactor"),
        ("[puzzle.p]\ncompare = 'exact'\n[defaults]\nchecker = 'judge.toml'", "has no effect"),
        ("[defaults]\ntolerance = -1", "not a tolerance"),
        ("[defaults]\ntime_limit = 2s", "quoted"),
        ("[defaults]\ntime_limit\u{a0}= 1", "U+00A0"),
        ("[defaults]\nreference = 'bfs'", "cannot be a default"),
        ("\n[puzzle.P]", "did you mean `p`?"),
        ("[puzzle.p]\nexpect = { bfz = 'WA' }", "has no solution `bfz`"),
        ("[puzzle.p]\nexpect = { bfs = 'JE' }", "not a verdict that can be expected"),
        ("[puzzle.p]\ngenerator = 'gone.rs'", "`gone.rs` does not exist"),
        ("[puzzle.p]\nchecker = { source = 'judge.toml', protocl = 'cms' }", "did you mean `protocol`?"),
        ("[language.cpp]\ncompile = ['g++', '{sorce}']", "did you mean `{source}`?"),
        ("\n[language.pyton]\nrun = ['pypy3', '{source}']", "did you mean `python`?"),
    ] {
        project(config).judge("").exits(2).says("judge.toml:2:").says(advice);
    }
}

#[test]
fn puzzles_override_defaults_and_flags_override_both() {
    let project = project("[defaults]\ntime_limit = '1500 ms'\nmemory_limit = '128MB'\n[puzzle.p]\nmemory_limit = 64");
    project.run("").says("1.5 s · 64 MiB");
    project.run("--time-limit 3 --memory-limit 1g").says("3 s · 1 GiB");
    project.judge("--time-limit soon").exits(2).says("not a time");
}

#[test]
fn a_file_past_the_size_limit_or_not_text_is_refused() {
    project(&"#\n".repeat(3 << 20))
        .judge("")
        .exits(2)
        .says("judge.toml: it is 6.0 MiB; the limit for such a file is 4 MiB");
    project("").file("judge.toml", b"\n# \xbf\xa8").judge("").exits(2).says("judge.toml: line 2 is not UTF-8");
}

#[test]
fn a_way_of_comparing_must_apply_to_some_selected_puzzle() {
    let project = project("[defaults]\ntolerance = 0.1\n[puzzle.p]\nchecker = 'check.sh'");
    project.file("check.sh", "").judge("").exits(0);
    project.judge("--tolerance 0.2").exits(2).says("do not apply");
    project.file("solutions/q/a.sh", "").file("cases/q/1.in", "").file("cases/q/1.out", "");
    project.judge("--tolerance 0.2").exits(0);
}

#[test]
fn a_limit_holds_for_the_whole_file_and_is_told_in_the_judges_words() {
    let generate = |puzzle: &str| format!("[[puzzle.{puzzle}.generate]]\nname = 'g'\nseeds = '1..60000'\nsize = 1\n");
    let wide = format!("'{}{}',", "{a,b}".repeat(9), "x".repeat(900));
    for (config, limit) in [
        (generate("p") + &generate("q"), "100,000 seeds"),
        (format!("x = {}{}", "[".repeat(99), "]".repeat(99)), "80 levels"),
        (format!("{}x = 1", "x.".repeat(99)), "80 levels"),
        (format!("[[layout]]\nsolutions = '{}'\ncases = 'a'", "{".repeat(9999)), "1000 bytes"),
        (format!("[[layout]]\nsolutions = '{{puzzle}}'\ncases = 'a'\nexclude = [{}]", wide.repeat(10)), "4 MiB"),
    ] {
        project(&config).judge("").exits(2).says(&format!("the limit of {limit}"));
    }
}
