//! Library Checker's problems.

use hmac_sha256::Hash;

use crate::support::{Fixture, has};

const INFO: &str = "title = 'Twice'\ntimelimit = 4.0\n\
                    tests = [{ name = 'example.in', number = 1 }, { name = 'random.cpp', number = 2 }]\n";

const PRELUDE: &str = "#include <stdio.h>\n#include <stdlib.h>\n";

fn write_hashes(problems: &Fixture, inputs: [u32; 3]) {
    let hash = |number: u32| {
        String::from_iter(Hash::hash(format!("{number}\n").as_bytes()).iter().map(|byte| format!("{byte:02x}")))
    };
    let pairs = ["example_00", "random_00", "random_01"]
        .iter()
        .zip(inputs)
        .map(|(name, input)| format!("\"{name}.in\": \"{}\", \"{name}.out\": \"{}\"", hash(input), hash(2 * input)));
    problems.file("math/twice/hash.json", format!("{{ {} }}", Vec::from_iter(pairs).join(", ")));
}

/// The one problem is to double a number. `listed` is more of its info.toml.
fn problems(listed: &str) -> Option<Fixture> {
    has(&["c++"]).then(|| {
        let problems = Fixture::empty();
        problems.file("common/shared.h", "const int STEP = 10;").file("math/twice/gen/example_00.in", "1\n");
        problems.file("math/twice/info.toml", format!("{INFO}{listed}\n[params]\nLEAST = 5"));
        let generator = "#include \"shared.h\"\n#include \"../params.h\"\n\
                         int main(int, char **args) { printf(\"%lld\\n\", LEAST + STEP * atoi(args[1])); }";
        let checker = "int number(char *path) { int n = -1; fscanf(fopen(path, \"r\"), \"%d\", &n); return n; }\n\
                       int main(int, char **args) { return number(args[2]) != number(args[3]); }";
        for (file, source) in [
            ("gen/random.cpp", generator),
            ("checker.cpp", checker),
            ("verifier.cpp", "int main() {}"),
            ("sol/correct.cpp", "int main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }"),
        ] {
            problems.file(format!("math/twice/{file}"), format!("{PRELUDE}{source}"));
        }
        write_hashes(&problems, [1, 5, 15]);
        problems
    })
}

#[test]
fn cases_are_generated_with_the_parameters_and_held_to_their_hashes() {
    let Some(problems) = problems("") else { return };
    let before = problems.files("");
    problems.run("").exits(0).says("math/twice").gives_cases("correct.cpp", "example_00=AC random_00=AC random_01=AC");
    assert_eq!(problems.files(""), before);

    problems.file("math/twice/info.toml", format!("{INFO}[params]\nLEAST = 6"));
    problems
        .run("")
        .exits(2)
        .says("hash.json has")
        .gives_cases("correct.cpp", "example_00=AC random_00=JE random_01=JE");
    write_hashes(&problems, [1, 6, 16]);
    problems.run("").exits(0);
    problems.file("math/twice/sol/correct.cpp", "int main() {}").run("").exits(2).says("example_00.out");
}

#[test]
fn solutions_are_held_to_their_labels_and_a_function_gets_the_grader() {
    let listed = "solutions = [{ name = 'wa.cpp', expect = 'WA' }, { name = 'function.cpp', function = true }]";
    let Some(problems) = problems(listed) else { return };
    let grader =
        format!("{PRELUDE}int twice(int);\nint main() {{ int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }}");
    problems.file("math/twice/grader/grader.cpp", grader).file("math/twice/sol/wa.cpp", "int main() {}");
    problems.file("math/twice/sol/function.cpp", "int twice(int n) { return n + n; }");
    problems.run("").exits(0).gives("correct.cpp=AC wa.cpp=WA function.cpp=AC");
    problems
        .file("math/twice/sol/wa.cpp", problems.read("math/twice/sol/correct.cpp"))
        .run("")
        .exits(1)
        .says("too weak");
}

#[test]
fn a_library_is_verified_through_a_program_that_uses_its_crate() {
    let Some(problems) = problems("") else { return };
    problems.file("../library/Cargo.toml", "[package]\nname = 'my-library'\nversion = '0.1.0'\nedition = '2021'");
    problems.file(
        "../library/examples/twice.rs",
        "fn main() { let line = std::io::stdin().lines().next().unwrap().unwrap(); \
         println!(\"{}\", my_library::twice(line.parse().unwrap())); }",
    );
    for (body, verdict) in [("2 * n", "AC"), ("2 * (n % 10)", "WA")] {
        problems.file("../library/src/lib.rs", format!("pub fn twice(n: i32) -> i32 {{ {body} }}"));
        let outcome = problems.run("-C math/twice ../library/examples/twice.rs");
        assert_eq!(outcome.json["solutions"][0]["verdict"], verdict, "{outcome}");
    }
}

#[test]
fn sleep_counts_towards_the_time_limit() {
    let Some(problems) = problems("solutions = [{ name = 'sleeps.cpp', expect = 'TLE' }]") else { return };
    problems.file("math/twice/sol/sleeps.cpp", "#include <unistd.h>\nint main() { usleep(900000); }");
    problems.run("--time-limit 0.3 --case example_00").exits(0).gives("correct.cpp=AC sleeps.cpp=TLE");
}
