//! From a save to its verdict, beside the plain compiler.

use std::path::PathBuf;

use crate::race::{Entrant, race};
use crate::workload::{ADD, Workload};

const CPP: &str = "#include <bits/stdc++.h>\nusing namespace std;\n\
    int main() { vector<long long> all(2); for (auto &x : all) cin >> x; sort(all.begin(), all.end());\n\
    map<long long, int> times; for (auto x : all) times[x]++;\n\
    long long sum = 0; for (auto [x, n] : times) sum += x * n; cout << sum << '\\n'; }\n";

const RUST: &str = "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();\n\
    println!(\"{}\", text.split_whitespace().map(|word| word.parse::<i64>().unwrap()).sum::<i64>()); }\n";

const JAVA: &str = "public class Main { public static void main(String[] args) {\n\
    java.util.Scanner in = new java.util.Scanner(System.in); System.out.println(in.nextLong() + in.nextLong()); } }\n";

const PYTHON: &str = "print(sum(map(int, input().split())))\n";

const CHECKS: &str =
    "-std=gnu++20 -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS";

fn one_sum() -> Workload {
    Workload::new(ADD, [("2 3\n".to_owned(), "5\n".to_owned())].into_iter())
}

fn by_hand(work: &Workload, name: &'static str, script: &str) -> Entrant {
    work.entrant(name, PathBuf::from("sh")).with_args(["-c", script])
}

/// Two saves come before those that are timed.
fn saving(work: &Workload, name: &'static str, file: &str, flags: &[&str]) -> Option<Entrant> {
    let source = work.path(&format!("solutions/p/{file}"));
    let entrant = Entrant { saves: Some(source), ..work.judge(name, &[&format!("p/{file}")]).with_args(flags) };
    entrant.if_it_works().inspect(|entrant| _ = entrant.run())
}

pub fn saves() {
    let work = one_sum();
    for (file, source) in [("a.cpp", CPP), ("a.rs", RUST), ("Main.java", JAVA), ("a.py", PYTHON)] {
        work.write(&format!("solutions/p/{file}"), source);
    }
    let compare = |title: &str, plain: Entrant, judges: &[Option<Entrant>]| {
        if let Some(plain) = plain.if_it_works() {
            race(title, 11, &Vec::from_iter([plain].into_iter().chain(judges.iter().flatten().cloned())));
        }
    };
    let judges = [saving(&work, "judge", "a.cpp", &[]), saving(&work, "judge --sandbox", "a.cpp", &["--sandbox"])];
    // The second has the compiler's own standard, whose headers may be smaller than the judge's C++20.
    for plain in ["g++ -O2 -std=gnu++20", "g++ -O2"] {
        compare("a C++ save", by_hand(&work, plain, &format!("{plain} solutions/p/a.cpp -o a")), &judges);
    }
    let checked = by_hand(&work, "g++, same flags", &format!("g++ {CHECKS} solutions/p/a.cpp -o a"));
    compare("a C++ save under --debug", checked, &[saving(&work, "judge", "a.cpp", &["--debug"])]);

    for (title, file, script) in [
        ("a Rust save", "a.rs", "rustc -O solutions/p/a.rs -o a && ./a < cases/p/0.in"),
        ("a Java save", "Main.java", "javac -d classes solutions/p/Main.java && java -cp classes Main < cases/p/0.in"),
        ("a Python save", "a.py", "python3 solutions/p/a.py < cases/p/0.in"),
    ] {
        compare(title, by_hand(&work, "by hand", script), &[saving(&work, "judge", file, &[])]);
    }
}

pub fn first_builds() {
    for (title, files) in [("one C++ file, on an empty cache", 1), ("12 C++ files, on an empty cache", 12)] {
        let work = one_sum();
        (0..files).for_each(|number| work.write(&format!("solutions/p/{number}.cpp"), CPP));
        let plain = "ls solutions/p/*.cpp | xargs -P2 -I{} g++ -O2 -std=gnu++20 -static {} -o {}.exe";
        let judge = Entrant { empties: Some(work.path("cache")), ..work.judge("judge", &["p/*.cpp"]) };
        race(title, 3, &[by_hand(&work, "g++, same flags", plain), judge]);
    }
}
