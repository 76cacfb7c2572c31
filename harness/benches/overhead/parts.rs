//! The parts of the benchmark.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::race::{Entrant, race};
use crate::workload::{ADD, BURN, JUDGE, REPLAY, Workload};
use crate::{floor, peers, regression, saves};

const LARGE: u64 = 100_000_000;

const PARTS: [(&str, fn()); 12] = [
    ("saves", saves::saves),
    ("first", saves::first_builds),
    ("tiny", tiny),
    ("one", one),
    ("large", large),
    ("tokens", tokens),
    ("packing", packing),
    ("stress", stress),
    ("spec", spec),
    ("scale", scale),
    ("alarms", regression::alarms),
    ("restored", regression::restored_cache),
];

pub fn run() {
    let args: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    if args.first().is_some_and(|arg| arg == floor::FLAG) {
        return floor::main(&args[1..]);
    }
    if let Some(unknown) = args.iter().find(|arg| PARTS.iter().all(|(name, _)| name != arg)) {
        eprintln!("there is no part `{unknown}`; the parts are {}", PARTS.map(|(name, _)| name).join(", "));
        std::process::exit(2);
    }
    for (_, part) in PARTS.iter().filter(|(name, _)| args.is_empty() || args.iter().any(|arg| arg == name)) {
        part();
    }
}

fn sums(cases: usize) -> Workload {
    Workload::new(ADD, (0..cases).map(|case| (format!("{case} 7\n"), format!("{}\n", case + 7))))
}

/// The judge as `cargo run -p harness` builds it.
fn dev_build() -> PathBuf {
    let target = Path::new(JUDGE).ancestors().nth(2).expect("the judge is in target/release");
    let mut build = Command::new(env!("CARGO"));
    assert!(build.args(["build", "--quiet", "-p", "harness", "--target-dir"]).arg(target).status().unwrap().success());
    target.join("debug/judge")
}

fn tiny() {
    let work = sums(2000);
    let mut entrants =
        vec![work.floor(), work.judge("judge", &[]), work.judge("judge, dev build", &[]).with_program(dev_build())];
    entrants.extend(work.judge("judge --sandbox", &["--sandbox"]).if_it_works());
    entrants.extend(peers::all(&work));
    race("2,000 a+b cases", 21, &entrants);
}

fn one() {
    let work = sums(1);
    race("one case, start to exit", 101, &[vec![work.floor(), work.judge("judge", &[])], peers::all(&work)].concat());
}

/// One case whose solution prints `line(n, true)` and whose answer is `line(n, false)`, for 100 MB.
fn replaying(line: impl Fn(u64, bool) -> String) -> Workload {
    let work = Workload::new(REPLAY, [(String::new(), String::new())].into_iter());
    let output = work.path("output");
    std::fs::write(work.path("cases/p/0.in"), output.as_os_str().as_encoded_bytes()).unwrap();
    let mut files =
        [work.path("cases/p/0.out"), output].map(|path| BufWriter::new(std::fs::File::create(path).unwrap()));
    let (mut number, mut size) = (0, 0);
    while size < LARGE {
        let lines = [false, true].map(|is_output| line(number, is_output));
        files.iter_mut().zip(&lines).for_each(|(file, line)| file.write_all(line.as_bytes()).unwrap());
        (number, size) = (number + 1, size + lines[1].len() as u64);
    }
    work
}

/// Numbers of one to nine digits, in no pattern that a processor could learn.
fn scattered(number: u64) -> u64 {
    let mixed = xxhash_rust::xxh3::xxh3_64(&number.to_le_bytes());
    (mixed >> 8) % 10u64.pow(1 + (mixed % 9) as u32)
}

fn large() {
    let work = replaying(|number, _| format!("{}\n", scattered(number)));
    race("100 MB of output, right", 21, &[vec![work.floor(), work.judge("judge", &[])], peers::all(&work)].concat());

    for (file, last_line) in [("cases/p/0.out", "1\n"), ("output", "2\n")] {
        std::fs::File::options().append(true).open(work.path(file)).unwrap().write_all(last_line.as_bytes()).unwrap();
    }
    // The peers are left out: one needs minutes and gigabytes for this diff.
    race("100 MB of output, last line wrong", 21, &[work.floor(), work.judge("judge", &[])].map(Entrant::failing));
}

fn tokens() {
    let rate = |medians: Vec<f64>| println!("  the judge reads {:.0} MB/s", LARGE as f64 / 1e6 / medians[0]);
    let work = replaying(|number, is_output| format!("{}{}", scattered(number), if is_output { ' ' } else { '\n' }));
    rate(race("100 MB by tokens, every gap different", 11, &[work.judge("judge", &["--compare", "tokens"])]));

    let work = replaying(|number, is_output| {
        let value = scattered(number) as f64 / 7.0;
        if is_output { format!("{value:.7}\n") } else { format!("{value:.9}\n") }
    });
    rate(race("100 MB with a tolerance, every number different", 11, &[work.judge("judge", &["--tolerance", "1e-6"])]));
}

fn packing() {
    // In case order the slowest comes last, which packs worst.
    let milliseconds = [vec![1; 600], vec![200, 200, 900]].concat();
    let work = Workload::new(BURN, milliseconds.iter().map(|ms| (ms.to_string(), String::new())));
    let report = work.path("report.json");
    let medians =
        race("3 slow cases after 600 quick ones", 7, &[work.judge("judge", &["--json", "report.json"]), work.floor()]);
    let report: serde_json::Value = serde_json::from_slice(&std::fs::read(report).unwrap()).unwrap();
    let cases = report["solutions"][0]["cases"].as_array().unwrap();
    let times: Vec<_> = cases.iter().map(|case| case["cpu_ms"].as_f64().unwrap()).collect();
    let best = (times.iter().sum::<f64>() / 2.0).max(times.iter().copied().fold(0.0, f64::max));
    println!(
        "  the judge takes {:.2}× the best possible packing of these CPU times on two cores",
        medians[0] * 1e3 / best
    );
}

fn stress() {
    let work = sums(1);
    let generator =
        "#include <stdio.h>\nint main(int count, char **words) { printf(\"%s %s\\n\", words[1], words[2]); }\n";
    for (path, content) in [
        ("solutions/p/b.c", ADD),
        ("generator.c", generator),
        ("judge.toml", "[puzzle.p]\ngenerator = 'generator.c'\nreference = 'a'"),
    ] {
        work.write(path, content);
    }
    let judge = work.judge("judge stress", &["stress", "p", "--runs", "1000"]);
    judge.run();
    let is_generator = |program: &PathBuf| {
        Command::new(program).args(["5", "6"]).stdin(std::process::Stdio::null()).output().unwrap().stdout == b"5 6\n"
    };
    let (generators, solutions): (Vec<_>, Vec<_>) = work.programs().into_iter().partition(is_generator);
    let floor = work
        .entrant("floor", std::env::current_exe().unwrap())
        .with_args([floor::FLAG, "stress", "1000"])
        .with_args(generators)
        .with_args(solutions);
    race("1,000 stress rounds, of a generator and two solutions", 11, &[floor, judge]);
}

/// Prints a count and that many random numbers. Its arguments are the seed and the count.
const LIST_GENERATOR: &str = "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char **words) { srand(atoi(words[1])); \
    int n = atoi(words[2]); printf(\"%d\\n\", n); while (n--) printf(\"%d \", rand() % 1000000000 + 1); }\n";
const LIST_SUM: &str = "#include <stdio.h>\nint main(void) { long n = 0, x = 0, sum = 0; scanf(\"%ld\", &n); \
    while (n-- && scanf(\"%ld\", &x)) sum += x; printf(\"%ld\\n\", sum); }\n";

fn spec() {
    let work = Workload::new(LIST_SUM, [("1\n5\n".to_owned(), "5\n".to_owned())].into_iter());
    work.write("solutions/p/brute.c", LIST_SUM);
    work.write("cases/p/input.spec", "n = 1..1000000\narray(n, 1..1e9)\n");
    work.write("gen.c", LIST_GENERATOR);
    let shell = |name, script: &str| work.entrant(name, "bash".into()).with_args(["-ec", script]);
    shell("the build", "gcc -O2 -w gen.c -o gen; gcc -O2 -w solutions/p/a.c -o a; cp a brute").run();
    let rounds =
        "for i in $(seq 1000); do ./gen $i 20 > in; ./a < in > out1; ./brute < in > out2; diff out1 out2; done";
    let medians = race(
        "1,000 stress rounds of two solutions",
        5,
        &[shell("a shell loop", rounds), work.judge("judge stress", &["stress"])],
    );
    println!("  the judge does {:.1}× as many rounds a second", medians[0] / medians[1]);
    let printer = work.entrant("a C program", work.path("gen")).with_args(["1", "1000000"]);
    race("a million numbers", 21, &[printer, work.judge("judge generate --max", &["generate", "--max"])]);
}

fn scale() {
    let mut first = None;
    for (cases, rounds) in [(2000, 11), (20_000, 3), (200_000, 1)] {
        let work = sums(cases);
        let entrants = [work.floor(), work.judge("judge", &["--json", "/dev/null"])];
        let medians = race(&format!("{cases} a+b cases, with a JSON report"), rounds, &entrants);
        let (each, ratio) = (medians[1] / cases as f64, medians[1] / medians[0]);
        let (first_each, first_ratio, first_kib) = *first.get_or_insert((each, ratio, entrants[1].peak_kib()));
        if cases > 2000 {
            let bytes = entrants[1].peak_kib().saturating_sub(first_kib) * 1024 / (cases as u64 - 2000);
            println!(
                "  a case takes {:.2}× what it did at 2,000 ({:.2}× against the floor), and {bytes} bytes",
                each / first_each,
                ratio / first_ratio
            );
        }
    }
}
