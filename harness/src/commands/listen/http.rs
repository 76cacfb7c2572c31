//! Just enough HTTP to receive problems from the browser extension, and to refuse web pages.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::text::units::{MIB, show_size};

const HEAD_LIMIT: usize = 16 << 10;

const BODY_LIMIT: u64 = 16 * MIB;

/// Requests are served one at a time, so a stalled one must not hold up the rest for long.
pub const PATIENCE: Duration = Duration::from_secs(3);

const EXTENSION_ORIGINS: [&str; 3] = ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

/// An HTTP status, and the reason for it.
type Refusal = (&'static str, String);

pub const BAD_REQUEST: &str = "400 Bad Request";

const FORBIDDEN: &str = "403 Forbidden";

pub struct Connection {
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
    pub fn new(stream: TcpStream) -> Self {
        Self { stream, deadline: Instant::now() + PATIENCE }
    }
    pub fn read_body(&mut self) -> Result<Vec<u8>, Refusal> {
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

    pub fn reply(mut self, (status, text): Refusal) {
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
