//! `judge listen`: receives problems from Competitive Companion, and saves them as puzzles.

mod companion;
mod http;

use std::net::{Ipv4Addr, TcpListener};

use clap::Args;

use crate::context::{Command, Context, Group, Overwrite, Status, parse_args};
use crate::error::{Error, IoContext, Result};
use crate::process::Cancel;
use crate::project::{FileChoice, Project, templates};
use companion::SaveOptions;
use http::{BAD_REQUEST, Connection};

pub const COMMAND: Command = Command {
    name: "listen",
    group: Group::SOLVING,
    about: "Receive problems from the Competitive Companion browser extension",
    examples: &["judge listen --language cpp"],
    add_args: Listen::augment_args,
    run: |context, matches| listen(context, &parse_args(matches)),
};

#[derive(Args)]
struct Listen {
    /// The port to listen on; the extension finds the default port without any setup
    #[arg(long, value_name = "N", default_value_t = 27121)]
    port: u16,
    /// The language of new solutions, such as cpp or python [default: that of the project]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Put each problem in a folder for its contest, as CONTEST/PUZZLE
    #[arg(long)]
    by_contest: bool,
    #[command(flatten)]
    overwrite: Overwrite,
}

fn listen(context: &Context, args: &Listen) -> Result<Status> {
    let console = &context.console;
    let places = context.project_places()?;
    let project = Project::read_for_writing(places.clone())?;
    let named = args.language.as_ref().map(|name| project.languages.ending_for(name));
    let ending = &named.unwrap_or_else(|| templates::usual_ending(&project, ""))?;
    templates::template(&project, format!("main.{ending}").as_ref())?;
    let options = SaveOptions {
        file: if args.language.is_some() { FileChoice::Ending(ending) } else { FileChoice::UsualEnding(ending) },
        by_contest: args.by_contest
            || project.config.layouts.first().is_some_and(|layout| layout.solutions.has_contest()),
        existing: args.overwrite.existing(),
    };
    let cancel = Cancel::on_signals().system("listen for signals")?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port)).map_err(|error| {
        Error::message(format!("cannot listen on port {}: {error}; choose another with --port", args.port))
    })?;
    let address = listener.local_addr().system("find the port")?;
    console.show_on_stderr(&format!(
        "listening on {address}; click Competitive Companion on a problem's page, and Ctrl-C to stop\n"
    ));

    loop {
        let called = cancel.wait_for_caller(&listener).system("wait for the browser")?;
        if let Some(code) = cancel.exit_code() {
            return Ok(Status::Code(code));
        }
        let Some((stream, _)) = called.then(|| listener.accept().ok()).flatten() else { continue };
        let mut connection = Connection::new(stream);
        let outcome = connection.read_body().and_then(|body| {
            let problem = companion::Problem::parse(&body).map_err(|cause| (BAD_REQUEST, cause))?;
            Project::read_for_writing(places.clone())
                .and_then(|project| problem.save(&project, options))
                .map_err(|error| ("500 Internal Server Error", error.to_string()))
        });
        match &outcome {
            Ok(lines) => lines.iter().for_each(|line| console.say(line)),
            Err((_, cause)) => console.warn(&[format!("a request was refused: {cause}")]),
        }
        connection.reply(outcome.map_or_else(|refusal| refusal, |_| ("200 OK", "saved".to_owned())));
    }
}
