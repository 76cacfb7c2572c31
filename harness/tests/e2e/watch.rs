//! `judge watch`.

use std::fs;

#[cfg(unix)]
use rustix::process::Signal;

use crate::support::{Background, Fixture, eventually};

const IDLE: &str = "watching for saves";

/// Notes its name and input in a log outside the project, and then does `rest` with `n`.
fn noting(project: &Fixture, name: &str, rest: &str) -> String {
    format!("read n; echo {name}$n >> {}; {rest}", project.outside("runs").display())
}

struct Watch<'a> {
    project: &'a Fixture,
    judge: Background,
    seen: usize,
}

impl<'a> Watch<'a> {
    fn start(project: &'a Fixture) -> Self {
        Self { project, judge: project.start(project.command(&["watch", "-j", "1", "--time-limit", "20s"])), seen: 0 }
    }

    /// Replaces a file in one step, so that no round can see it half written.
    fn save(&self, name: &str, content: &str) {
        let draft = self.project.outside("draft");
        fs::write(&draft, content).unwrap();
        fs::rename(draft, self.project.path(name)).unwrap();
    }

    /// What is printed up to the end of the next screen that holds `text`.
    fn screen(&mut self, text: &str) -> String {
        let end = |log: &str| {
            let at = self.seen + log[self.seen..].find(text)?;
            Some(at + log[at..].find(IDLE)? + IDLE.len())
        };
        eventually(text, || end(&self.judge.log()).is_some());
        let log = self.judge.log();
        let range = self.seen..end(&log).unwrap();
        self.seen = range.end;
        log[range].to_owned()
    }

    /// The runs since the last call.
    fn runs(&self) -> Vec<String> {
        let runs = fs::read_to_string(self.project.outside("runs")).unwrap();
        fs::remove_file(self.project.outside("runs")).unwrap();
        runs.lines().map(str::to_owned).collect()
    }
}

#[test]
#[cfg(target_os = "linux")]
fn only_what_a_save_affected_is_judged_and_failures_go_first() {
    let project = Fixture::new("");
    project.case("1", "1\n", "1\n").case("2", "2\n", "2\n");
    project.solution("a.sh", noting(&project, "a", "echo 1")).solution("b.sh", noting(&project, "b", "echo $n"));
    let mut watch = Watch::start(&project);
    watch.screen("1 of 2 solutions failed");
    assert_eq!(watch.runs(), ["a1", "a2", "b1", "b2"]);

    watch.save("solutions/p/b.sh", &noting(&project, "B", "echo $n"));
    watch.screen("still failing: p/a.sh (WA)");
    let mut runs = watch.runs();
    runs.sort();
    assert_eq!(runs, ["B1", "B2"]);

    watch.save("solutions/p/a.sh", &noting(&project, "A", "echo $n"));
    let screen = watch.screen("1 solution passed");
    assert!(!screen.contains("b.sh") && !screen.contains("failing"), "{screen}");
    assert_eq!(watch.runs(), ["A2", "A1"]);

    watch.save("cases/p/1.out", "other\n");
    watch.screen("2 of 2 solutions failed");
    let mut runs = watch.runs();
    runs.sort();
    assert_eq!(runs, ["A1", "B1"]);
}

#[test]
fn every_way_of_saving_is_seen() {
    let project = Fixture::new("");
    project.case("1", "", "right\n").solution("a.sh", "echo first");
    let mut watch = Watch::start(&project);
    watch.screen("first");
    project.solution("a.sh", "echo in-place");
    watch.screen("in-place");

    project.solution(".a.sh.tmp", "echo renamed");
    fs::rename(project.path("solutions/p/.a.sh.tmp"), project.path("solutions/p/a.sh")).unwrap();
    watch.screen("renamed");

    fs::rename(project.path("solutions/p/a.sh"), project.path("solutions/p/a.sh~")).unwrap();
    project.solution("a.sh", "echo backed-up");
    watch.screen("backed-up");

    project.file("cases/q/1.in", "").file("cases/q/1.out", "").file("solutions/q/a.sh", "echo new-puzzle");
    watch.screen("new-puzzle");
    project.file("solutions/q/a.sh", "echo new-folder");
    watch.screen("new-folder");
}

#[test]
fn a_mistake_in_the_configuration_waits_for_the_next_save() {
    let project = Fixture::new("");
    project.case("1", "", "").solution("a.sh", "true");
    let good = project.read("judge.toml");
    let mut watch = Watch::start(&project);
    watch.screen("1 solution passed");
    watch.save("judge.toml", "[defaults]\ntime_limt = 1\n");
    watch.screen("time_limt");
    watch.save("judge.toml", &good);
    watch.screen("1 solution passed");
}

#[test]
#[cfg(unix)]
fn a_newer_save_drops_the_run_and_ctrl_c_leaves_nothing_behind() {
    let project = Fixture::new("");
    let stalling = noting(&project, "a", "exec sleep 15");
    let has_started = || fs::read(project.outside("runs")).is_ok_and(|runs| !runs.is_empty());
    project.case("1", "1\n", "1\n").solution("a.sh", &stalling);
    let mut watch = Watch::start(&project);
    eventually("the first run", has_started);
    watch.save("solutions/p/a.sh", "cat");
    let screen = watch.screen("1 solution passed");
    assert!(!screen.contains("WA") && !screen.contains("interrupted"), "{screen}");
    assert_eq!(watch.runs(), ["a1"]);

    watch.save("solutions/p/a.sh", &stalling);
    eventually("the last run", has_started);
    assert_eq!(watch.judge.stop(Signal::INT), Some(130));
    assert_eq!(fs::read_dir(project.outside("tmp")).unwrap().count(), 0);
    assert_eq!(project.files(""), ["cases/p/1.in", "cases/p/1.out", "judge.toml", "solutions/p/a.sh"]);
}

#[test]
#[cfg(unix)]
fn saves_behind_links_and_outside_the_project_are_seen() {
    let project = Fixture::new("");
    project
        .file("../a.sh", "echo first")
        .file("../answer", "right")
        .file("cases/p/1.in", "")
        .file("solutions/p/.keep", "");
    for (target, link) in [("a.sh", "solutions/p/a.sh"), ("answer", "cases/p/1.out")] {
        std::os::unix::fs::symlink(project.outside(target), project.path(link)).unwrap();
    }
    let mut watch = Watch::start(&project);
    watch.screen("first");
    project.file("../module", "echo second");
    watch.save("../a.sh", &format!(". {:?}", project.outside("module")));
    watch.screen("second");
    if cfg!(target_os = "linux") {
        watch.save("../module", "echo third");
        watch.screen("third");
    }
    watch.save("../answer", "fourth");
    watch.screen("fourth");
}
