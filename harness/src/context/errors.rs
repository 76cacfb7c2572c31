//! Formats errors for the terminal.

use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::error::{Error, Located};
use crate::files;
use crate::report::formats::{BAD, PLAIN, paint};
use crate::text::escape;

/// Paths inside the folder `here` are shown relative to it.
pub fn error(error: &Error, here: &Path) -> String {
    let text = match error {
        Error::Located(located) => snippet(located, here),
        Error::Cancelled => paint(PLAIN, error),
        _ => format!("{} {}", paint(BAD, "error:"), escape::block(error.to_string())),
    };
    let text =
        if here.parent().is_some() { text.replace(&format!(" {}", escape::path(here.join(""))), " ") } else { text };
    text + "\n"
}

fn snippet(Located { path, text, span, message, help }: &Located, here: &Path) -> String {
    let shown = escape::path(files::below(path, here));
    let source = Snippet::source(text).path(shown).annotation(AnnotationKind::Primary.span(span.clone()));
    let report = Level::ERROR
        .primary_title(escape::block(message))
        .element(source)
        .elements(help.iter().map(|help| Level::HELP.message(escape::block(help))));
    Renderer::styled().render(&[report])
}
