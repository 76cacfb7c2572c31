//! The terminal: results on stdout; progress, warnings and errors on stderr.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anstream::AutoStream;
use clap::ColorChoice;
use indicatif::{ProgressBar, ProgressStyle};

use super::options::Common;
use crate::engine::Progress;
use crate::error::{Error, IoContext, Result};
use crate::report::formats::{DIM, Detail, NOTABLE, Page, github, paint};
use crate::text::escape;
use crate::{files, process};

pub struct Console {
    pub detail: Detail,
    pub on_github: bool,
    colour: ColorChoice,
    shows_progress: bool,
    bar: Mutex<Option<ProgressBar>>,
    failures: AtomicUsize,
    /// The first error from writing to stdout. A closed pipe does not count.
    write_error: Mutex<Option<io::Error>>,
}

impl Console {
    pub fn new(common: &Common) -> Self {
        let detail = match (common.quiet, common.verbose) {
            (true, _) => Detail::Quiet,
            (_, true) => Detail::Verbose,
            _ => Detail::Normal,
        };
        Self {
            detail,
            on_github: std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true"),
            colour: common.color,
            shows_progress: !common.quiet && io::stderr().is_terminal(),
            bar: Mutex::default(),
            failures: AtomicUsize::new(0),
            write_error: Mutex::default(),
        }
    }

    pub fn page(&self) -> Page {
        let columns = || std::env::var("COLUMNS").ok()?.parse().ok().filter(|&width| width > 0);
        let mut page = Page::new(process::terminal_size().map(|(width, _)| width).or_else(columns));
        page.shows_all = self.detail == Detail::Verbose;
        page
    }

    pub fn height(&self) -> Option<usize> {
        process::terminal_size().map(|(_, height)| height).filter(|&height| height > 0)
    }

    /// Shows a dim line on stderr.
    pub fn remark(&self, text: &str) {
        let mut page = self.page();
        page.paragraph(text, DIM);
        self.show_on_stderr(&page.text);
    }

    /// Starts a new line if a program left the cursor inside one. Only then does a full row of spaces wrap.
    pub fn start_line_on_stderr(&self) {
        if let Some((width, _)) = process::terminal_size().filter(|_| io::stderr().is_terminal()) {
            _ = write!(io::stderr(), "{}\r", " ".repeat(width));
        }
    }

    fn defused(&self, text: &str) -> String {
        if self.on_github { github::defuse(text, |c| format!("\\{c}")) } else { text.to_owned() }
    }

    pub fn write_raw(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        self.end_progress();
        let mut out = io::BufWriter::new(io::stdout().lock());
        if let Err(error) = write(&mut out).and_then(|()| out.flush())
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            self.write_error.lock().expect("storing does not panic").get_or_insert(error);
        }
    }

    /// Fails if any output was lost.
    pub fn check(&self) -> Result<()> {
        let error = self.write_error.lock().expect("storing does not panic").take();
        error.map_or(Ok(()), Err).system("write to standard output")
    }

    pub fn show(&self, text: &str) {
        let text = coloured(self.defused(text), self.colour, &io::stdout());
        self.write_raw(|out| out.write_all(text.as_bytes()));
    }

    pub fn show_on_stderr(&self, text: &str) {
        self.end_progress();
        _ = io::stderr().write_all(coloured(self.defused(text), self.colour, &io::stderr()).as_bytes());
    }

    pub fn show_page(&self, fill: impl FnOnce(&mut Page)) {
        let mut page = self.page();
        fill(&mut page);
        self.show(&page.text);
    }

    /// Shows one line about what a command did, unless `--quiet` is given.
    pub fn say(&self, line: &str) {
        if self.detail > Detail::Quiet {
            self.show(&format!("{}\n", escape::line(line)));
        }
    }

    pub fn warn(&self, warnings: &[String]) {
        for warning in warnings {
            self.show_on_stderr(&format!("{} {}\n", paint(NOTABLE, "warning:"), escape::block(warning)));
        }
    }

    pub fn error(&self, error: &Error) {
        self.show_on_stderr(&super::errors::error(error, &files::real(".").unwrap_or_default()));
    }

    pub fn end_progress(&self) {
        self.bar.lock().expect("drawing does not panic").take().iter().for_each(ProgressBar::finish_and_clear);
    }
}

fn coloured<S: anstream::stream::RawStream>(text: String, choice: ColorChoice, stream: &S) -> String {
    let takes_colour = !stream.is_terminal() || process::terminal_takes_colour();
    let has_colour = match choice {
        ColorChoice::Auto => takes_colour && AutoStream::choice(stream) != anstream::ColorChoice::Never,
        _ => choice == ColorChoice::Always,
    };
    if has_colour { text } else { anstream::adapter::strip_str(&text).to_string() }
}

impl Progress for Console {
    fn begin(&self, activity: &str, steps: Option<usize>) {
        if !self.shows_progress {
            return;
        }
        self.end_progress();
        self.failures.store(0, Relaxed);
        let template = if steps.is_some() {
            "{prefix} {wide_bar} {human_pos}/{human_len} {msg}"
        } else {
            "{prefix} {spinner} {human_pos} {elapsed}"
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid").progress_chars("━╸─");
        let bar = ProgressBar::new(steps.unwrap_or(0) as u64).with_style(style).with_prefix(activity.to_owned());
        bar.enable_steady_tick(Duration::from_millis(100));
        *self.bar.lock().expect("drawing does not panic") = Some(bar);
    }

    fn step(&self, failed: bool) {
        if self.shows_progress
            && let Some(bar) = &*self.bar.lock().expect("drawing does not panic")
        {
            if failed {
                bar.set_message(format!("· {} failed", self.failures.fetch_add(1, Relaxed) + 1));
            }
            bar.inc(1);
        }
    }
}
