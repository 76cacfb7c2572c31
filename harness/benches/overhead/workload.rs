//! A temporary project with one C solution, built.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::floor;
use crate::race::Entrant;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

pub const ADD: &str = "#include <stdio.h>\nint main(void) { long a = 0, b = 0; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b); }\n";

/// Computes for as many milliseconds as its input says.
pub const BURN: &str = "#include <stdio.h>\n#include <time.h>\nint main(void) { long ms = 0; scanf(\"%ld\", &ms); while (clock() < ms * (CLOCKS_PER_SEC / 1000)); }\n";

/// Prints the file that its input names, as fast as a program can.
pub const REPLAY: &str = "#include <fcntl.h>\n#include <unistd.h>\nchar path[4096], bytes[1 << 16];\n\
    int main(void) { read(0, path, 4095); int file = open(path, O_RDONLY); for (long n; (n = read(file, bytes, sizeof bytes)) > 0;) write(1, bytes, n); }\n";

pub struct Workload {
    folder: TempDir,
    pub cases: usize,
}

impl Workload {
    pub fn new(solution: &str, cases: impl Iterator<Item = (String, String)>) -> Self {
        let mut work = Self { folder: tempfile::tempdir().unwrap(), cases: 0 };
        work.write("judge.toml", "[defaults]\ntime_limit = 10\n");
        work.write("solutions/p/a.c", solution);
        for (input, answer) in cases {
            work.write(&format!("cases/p/{}.in", work.cases), &input);
            work.write(&format!("cases/p/{}.out", work.cases), &answer);
            work.cases += 1;
        }
        work.judge("the first build", &["--case", "0"]).run();
        // Writing the new files back to disk would slow whoever ran first.
        rustix::fs::sync();
        work
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// The binaries that the judge has built.
    pub fn programs(&self) -> Vec<PathBuf> {
        let paths =
            walkdir::WalkDir::new(self.path("cache/judge-builds")).into_iter().map(|entry| entry.unwrap().into_path());
        paths.filter(|path| path.ends_with("program")).collect()
    }

    pub fn entrant(&self, name: &'static str, program: PathBuf) -> Entrant {
        let environment = vec![("JUDGE_CACHE_DIR", self.path("cache")), ("XDG_CACHE_HOME", self.path("cache"))];
        Entrant { name, program, folder: self.path(""), environment, ..Entrant::default() }
    }

    pub fn judge(&self, name: &'static str, args: &[&str]) -> Entrant {
        self.entrant(name, JUDGE.into()).with_args(args).with_args(["-j2"])
    }

    pub fn floor(&self) -> Entrant {
        let floor = self.entrant("floor", std::env::current_exe().unwrap());
        floor.with_args([floor::FLAG, "cases", &self.cases.to_string()]).with_args(self.programs().first())
    }
}
