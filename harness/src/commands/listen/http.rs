//! Just enough HTTP to receive problems from the browser extension, and to refuse web pages.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use crate::text::{MIB, show_size};

const HEAD_LIMIT: usize = 16 << 10;
const BODY_LIMIT: u64 = 16 * MIB;

/// Requests are served one at a time, so a stalled request must not delay the others for long.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(3);

const EXTENSION_ORIGINS: [&str; 3] = ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

/// An HTTP status, and the text of the reply.
type Reply = (&'static str, String);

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
        Self { stream, deadline: Instant::now() + REQUEST_TIMEOUT }
    }

    pub fn read_body(&mut self) -> Result<Vec<u8>, Reply> {
        let unreadable = |cause: &dyn std::fmt::Display| (BAD_REQUEST, format!("it could not be read: {cause}"));
        let mut bytes = Vec::new();
        let (head_length, body_length, expects_continue) = loop {
            let (mut chunk, room) = ([0; HEAD_LIMIT], HEAD_LIMIT - bytes.len());
            if room == 0 {
                let cause = format!("its headers are over the limit of {}", show_size(HEAD_LIMIT as u64));
                return Err(("431 Request Header Fields Too Large", cause));
            }
            let length = self.read(&mut chunk[..room]).map_err(|error| unreadable(&error))?;
            bytes.extend_from_slice(&chunk[..length]);
            // Each header ends with a newline, so this is room for all of them.
            let mut headers = vec![httparse::EMPTY_HEADER; memchr::memchr_iter(b'\n', &bytes).count()];
            let mut request = httparse::Request::new(&mut headers);
            match request.parse(&bytes).map_err(|error| unreadable(&error))? {
                httparse::Status::Complete(head_length) => {
                    break (head_length, check_request(&request)?, header(&request, "expect").is_some());
                }
                httparse::Status::Partial if length == 0 => return Err(unreadable(&"its headers do not end")),
                httparse::Status::Partial => {}
            }
        };
        if expects_continue {
            _ = self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n");
        }
        let mut body = Vec::new();
        let mut rest = bytes[head_length..].chain(self).take(body_length);
        rest.read_to_end(&mut body).map_err(|error| unreadable(&error))?;
        Ok(body)
    }

    pub fn reply(mut self, (status, text): Reply) {
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: text/plain; charset=utf-8\r\nContent-Length: {}\r\nConnection: close",
            text.len() + 1
        );
        _ = self.stream.write_all(format!("{head}\r\n\r\n{text}\n").as_bytes());
        // Closing with unread bytes would reset the connection before the reply was read.
        _ = self.stream.shutdown(std::net::Shutdown::Write);
        self.deadline = Instant::now() + Duration::from_millis(250);
        _ = io::copy(&mut self, &mut io::sink());
    }
}

fn header(request: &httparse::Request, name: &str) -> Option<String> {
    let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
    Some(String::from_utf8_lossy(found.value).trim().to_lowercase())
}

/// Returns the length of the body if the request is allowed.
///
/// Any web page can post to this port. But the browser then names the page in `Origin`, and sends JSON only after a
/// CORS preflight request, which is always refused. A page that points its own host name at this computer (DNS
/// rebinding) is recognised by `Host`.
fn check_request(request: &httparse::Request) -> Result<u64, Reply> {
    if request.method != Some("POST") {
        return Err(("405 Method Not Allowed", "only POST is allowed".to_owned()));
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
