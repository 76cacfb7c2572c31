//! `judge listen`: just enough HTTP to hear Competitive Companion, and nobody else.

mod companion;

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use super::new;
use crate::cli::Status;
use crate::cli::commands::Listen;
use crate::context::Context;
use crate::error::{Context as _, Error, Result};
use crate::files::Existing;
use crate::process::Cancel;
use crate::project::Project;
use crate::project::homes::FileChoice;
use crate::text::units::{MIB, show_size};
use companion::Filing;

const HEAD_LIMIT: usize = 16 << 10;
const BODY_LIMIT: u64 = 16 * MIB;

/// Requests are served one at a time, so a stalled one must not hold up the rest for long.
const PATIENCE: Duration = Duration::from_secs(3);

const EXTENSION_ORIGINS: [&str; 3] = ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

/// An HTTP status, and the reason for it.
type Refusal = (&'static str, String);

const BAD_REQUEST: &str = "400 Bad Request";
const FORBIDDEN: &str = "403 Forbidden";

pub fn listen(context: &Context, args: &Listen) -> Result<Status> {
    let console = &context.console;
    let places = context.project_places()?;
    let project = Project::read_for_writing(places.clone())?;
    let usual = new::usual_ending(&project)?;
    let ending = args.language.as_ref().map_or(usual.as_str(), |ending| ending.trim_start_matches('.'));
    new::template(&project, format!("main.{ending}").as_ref())?;
    let filing = Filing {
        file: if args.language.is_some() { FileChoice::Ending(ending) } else { FileChoice::UsualEnding(ending) },
        by_contest: args.by_contest
            || project.config.layouts.first().is_some_and(|layout| layout.solutions.has_contest()),
        existing: Existing::from_flag(args.overwrite.overwrite),
    };
    let cancel = Cancel::on_signals().system("listen for signals")?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port));
    let listener = listener.map_err(|error| {
        Error::message(format!("cannot listen on port {}: {error}; --port takes another", args.port))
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
        let mut connection = Connection { stream, deadline: Instant::now() + PATIENCE };
        let outcome = connection.read_body().and_then(|body| {
            let problem = companion::Problem::parse(&body).map_err(|cause| (BAD_REQUEST, cause))?;
            Project::read_for_writing(places.clone())
                .and_then(|project| problem.save(&project, filing))
                .map_err(|error| ("500 Internal Server Error", error.to_string()))
        });
        match &outcome {
            Ok(lines) => lines.iter().for_each(|line| console.say(line)),
            Err((_, cause)) => console.warn(&[format!("a request was refused: {cause}")]),
        }
        connection.reply(outcome.map_or_else(|refusal| refusal, |_| ("200 OK", "saved".to_owned())));
    }
}

struct Connection {
    stream: TcpStream,
    deadline: Instant,
}

impl Read for Connection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.checked_duration_since(Instant::now()).ok_or(io::ErrorKind::TimedOut)?;
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}

impl Connection {
    fn read_body(&mut self) -> Result<Vec<u8>, Refusal> {
        let unreadable = |cause: &dyn std::fmt::Display| (BAD_REQUEST, format!("it could not be read: {cause}"));
        let mut bytes = Vec::new();
        let (head_length, body_length, awaits_leave) = loop {
            let (mut chunk, room) = ([0; HEAD_LIMIT], HEAD_LIMIT - bytes.len());
            if room == 0 {
                let cause = format!("its headers are over the limit of {}", show_size(HEAD_LIMIT as u64));
                return Err(("431 Request Header Fields Too Large", cause));
            }
            let length = self.read(&mut chunk[..room]).map_err(|error| unreadable(&error))?;
            bytes.extend_from_slice(&chunk[..length]);
            // A header ends its line, so there is room for all of them.
            let mut headers = vec![httparse::EMPTY_HEADER; memchr::memchr_iter(b'\n', &bytes).count()];
            let mut request = httparse::Request::new(&mut headers);
            match request.parse(&bytes).map_err(|error| unreadable(&error))? {
                httparse::Status::Complete(head_length) => {
                    break (head_length, admit(&request)?, header(&request, "expect").is_some());
                }
                httparse::Status::Partial if length == 0 => {
                    return Err(unreadable(&"its headers do not end"));
                }
                httparse::Status::Partial => {}
            }
        };
        if awaits_leave {
            _ = self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n");
        }
        let mut body = Vec::new();
        bytes[head_length..]
            .chain(self)
            .take(body_length)
            .read_to_end(&mut body)
            .map_err(|error| unreadable(&error))?;
        Ok(body)
    }

    fn reply(mut self, (status, text): Refusal) {
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: text/plain; charset=utf-8\r\nContent-Length: {}\r\nConnection: close",
            text.len() + 1
        );
        _ = self.stream.write_all(format!("{head}\r\n\r\n{text}\n").as_bytes());
        // Closing on unread bytes would reset the connection before the reply was seen.
        _ = self.stream.shutdown(std::net::Shutdown::Write);
        self.deadline = Instant::now() + Duration::from_millis(250);
        _ = io::copy(&mut self, &mut io::sink());
    }
}

fn header(request: &httparse::Request, name: &str) -> Option<String> {
    let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
    Some(String::from_utf8_lossy(found.value).trim().to_lowercase())
}

/// The length of the body, if the request is one to take.
///
/// Any web page can post to this port, but the browser then names the page in `Origin`, and will
/// not send JSON without first asking leave, which is never given. A page that points its own name
/// at this computer shows in `Host`.
fn admit(request: &httparse::Request) -> Result<u64, Refusal> {
    if request.method != Some("POST") {
        return Err(("405 Method Not Allowed", "only POST is taken".to_owned()));
    }
    if let Some(origin) =
        header(request, "origin").filter(|origin| !EXTENSION_ORIGINS.iter().any(|scheme| origin.starts_with(scheme)))
    {
        return Err((FORBIDDEN, format!("it came from the web page {origin}, not from an extension")));
    }
    let is_local = |host: &String| ["localhost", "127.0.0.1"].contains(&host.split(':').next().unwrap_or_default());
    if let Some(host) = header(request, "host").filter(|host| !is_local(host)) {
        return Err((FORBIDDEN, format!("it was addressed to {host}, not to localhost")));
    }
    if !header(request, "content-type").is_some_and(|kind| kind.starts_with("application/json")) {
        return Err(("415 Unsupported Media Type", "its Content-Type is not application/json".to_owned()));
    }
    match header(request, "content-length").and_then(|length| length.parse().ok()) {
        None => Err(("411 Length Required", "it has no Content-Length".to_owned())),
        Some(length) if length > BODY_LIMIT => {
            Err(("413 Content Too Large", format!("it is over {}", show_size(BODY_LIMIT))))
        }
        Some(length) => Ok(length),
    }
}
