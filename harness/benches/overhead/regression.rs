//! How reliable `--against` is on a busy machine, and how much a restored cache saves.

use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::race::Entrant;
use crate::workload::{ADD, Workload};

fn run_in(folder: &Path, words: &[&str]) {
    assert!(Command::new(words[0]).args(&words[1..]).current_dir(folder).status().unwrap().success(), "{words:?}");
}

fn commit(work: &Workload) {
    work.write(".gitignore", "/cache\n/copies\n/report.json\n");
    let commit = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.test", "commit", "-qm", "work"];
    for words in [&["git", "init", "-qb", "main"][..], &["git", "add", "-A"], &commit] {
        run_in(&work.path(""), words);
    }
}

/// Walks through a table of 256 KiB. `extra` is code that adds no work.
fn walking(steps: u64, extra: &str) -> String {
    format!(
        "#include <stdio.h>\nunsigned table[1 << 16];\n{extra}\nint main(void) {{ unsigned x = 1; \
         for (long i = 0; i < {steps}; i++) table[(x = x * 1664525 + 1013904223 + table[x >> 16]) & 65535] += i; \
         if (x == 7) puts(\"\"); }}\n"
    )
}

/// How often each kind of result comes up, with the source that `edit` gives for each run.
fn tally(work: &Workload, title: &str, runs: usize, args: &[&str], edit: impl Fn(usize) -> String) {
    let mut kinds = std::collections::BTreeMap::<String, usize>::new();
    let started = std::time::Instant::now();
    for run in 0..runs {
        work.write("solutions/p/a.c", &edit(run));
        let judge = work.judge("judge", &["--against", "main", "--json", "report.json"]).with_args(args);
        judge.command().output().unwrap();
        let report: serde_json::Value =
            serde_json::from_slice(&std::fs::read(work.path("report.json")).unwrap()).unwrap();
        let kind = report["baseline"][0]["kind"].as_str().or(report["comparison"]["timings"][0]["kind"].as_str());
        *kinds.entry(kind.unwrap().to_owned()).or_default() += 1;
    }
    println!("  {title}: {kinds:?}, {:.1} s a run", started.elapsed().as_secs_f64() / runs as f64);
}

pub fn alarms() {
    let no_input = || [(String::new(), String::new())].into_iter();
    let trial = Workload::new(&walking(50_000_000, ""), no_input());
    let steps = (50_000_000.0 * 0.011 / trial.judge("judge", &[]).run()) as u64;
    let work = Workload::new(&walking(steps, ""), no_input());
    commit(&work);
    println!("\n--against, for a solution of about 11 ms, with one core kept busy");
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Relaxed) {
                std::hint::black_box(0);
            }
        });
        let harmless = |run: usize| walking(steps, &format!("int unused_{run}(int x) {{ return x * {run}; }}"));
        tally(&work, "30% more work", 20, &[], |_| walking(steps * 13 / 10, ""));
        tally(&work, "a harmless edit", 100, &[], harmless);
        let counting = ["--measure", "instructions"];
        tally(&work, "4% more work, by instructions", 20, &counting, |_| walking(steps * 104 / 100, ""));
        tally(&work, "a harmless edit, by instructions", 20, &counting, harmless);
        is_done.store(true, Relaxed);
    });
}

pub fn restored_cache() {
    println!("\n--against main --incremental in a fresh clone, with one of the solutions changed");
    for solutions in [200, 2000] {
        let work = Workload::new(ADD, [("1 2\n".to_owned(), "3\n".to_owned())].into_iter());
        for number in 1..solutions {
            work.write(&format!("solutions/p{number}/a.c"), &format!("{ADD}// {number}\n"));
            for case in 1..=3 {
                work.write(&format!("cases/p{number}/{case}.in"), &format!("{case} {number}\n"));
                work.write(&format!("cases/p{number}/{case}.out"), &format!("{}\n", case + number));
            }
        }
        commit(&work);
        let in_clone = |name: &str| {
            run_in(&work.path(""), &["git", "clone", "-q", ".", &format!("copies/{name}")]);
            work.write(&format!("copies/{name}/solutions/p/a.c"), &format!("{ADD}// {name}\n"));
            let environment = vec![("JUDGE_CACHE_DIR", work.path(&format!("copies/{name}-cache")))];
            let judge = work.judge("judge", &["--against", "main", "--incremental"]);
            Entrant { folder: work.path(&format!("copies/{name}")), environment, ..judge }
        };
        let cold = in_clone("first").run();
        let second = in_clone("second");
        run_in(
            &work.path("copies"),
            &["sh", "-c", "mkdir second-cache && tar -cC first-cache . | tar -xC second-cache"],
        );
        run_in(&work.path("copies"), &["rm", "-r", "-f", "first", "first-cache"]);
        rustix::fs::sync();
        let warm = second.run();
        let each = warm * 1e3 / solutions as f64;
        println!(
            "  {solutions} solutions: {cold:.1} s cold, {warm:.2} s restored ({:.3}×, {each:.1} ms each)",
            warm / cold
        );
    }
}
