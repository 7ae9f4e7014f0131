//! Splits the input into messages, and finds the next one after a header that is wrong.
//!
//! No line of valid JSON ends in `Content-Length: 52`. So a line that does always starts a message,
//! whatever comes before it, and whatever the last header has promised.

use std::io;

use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt};

/// Room for the largest file that we read, with its escapes.
const MOST_BYTES: u64 = 1 << 30;
/// A length may be wrong, so no more than this is set aside before it has come.
const MOST_RESERVED: u64 = 64 << 20;
/// How much of a line's end is searched for the header.
const HEADER_BYTES: usize = 64;
/// What is outside any message is read in steps of this size, and not kept.
const STEP_BYTES: u64 = 64 << 10;

/// A message's body, or why it has none.
pub type Frame = Result<Vec<u8>, FrameError>;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum FrameError {
    #[error("the message has no valid Content-Length")]
    NoLength,
    #[error("the message is shorter than its Content-Length")]
    Short,
    #[error("the message is larger than 1 GiB")]
    TooLarge,
}

pub fn wrap(json: &str) -> String {
    format!("Content-Length: {}\r\n\r\n{json}", json.len())
}

pub struct Frames<R> {
    input: R,
    /// The end of the line that is being read. It is kept after a body, since a length that is
    /// too large takes in the start of the next header.
    line: Vec<u8>,
    /// From the header that is being read.
    length: Option<u64>,
}

impl<R: AsyncBufRead + Unpin> Frames<R> {
    pub fn new(input: R) -> Self {
        Self { input, line: Vec::new(), length: None }
    }

    /// `None` when the input has ended, or cannot be read.
    pub async fn next(&mut self) -> Option<Frame> {
        self.read_frame().await.ok()
    }

    async fn read_frame(&mut self) -> io::Result<Frame> {
        match self.read_header().await? {
            None => Ok(Err(FrameError::NoLength)),
            Some(length) if length > MOST_BYTES => Ok(Err(FrameError::TooLarge)),
            Some(length) => self.read_body(length).await,
        }
    }

    /// Reads up to the empty line that ends a header, and gives its length.
    async fn read_header(&mut self) -> io::Result<Option<u64>> {
        let mut has_started = self.length.is_some();
        loop {
            self.line = end_of(&self.line).to_vec();
            let start = self.line.len();
            read_line(&mut self.input, STEP_BYTES, &mut self.line).await?;
            let is_empty = self.line[start..].trim_ascii().is_empty();
            has_started |= !is_empty;
            if !self.line.ends_with(b"\n") {
                continue;
            }
            let line = std::mem::take(&mut self.line);
            if let Some(length) = length_in(&line) {
                self.length = Some(length);
                has_started = true;
            } else if is_empty && has_started {
                return Ok(self.length.take());
            }
        }
    }

    async fn read_body(&mut self, length: u64) -> io::Result<Frame> {
        let mut body = Vec::with_capacity(length.min(MOST_RESERVED) as usize);
        while (body.len() as u64) < length {
            let start = body.len();
            read_line(&mut self.input, length - start as u64, &mut body).await?;
            if let Some(next) = length_in(&body[start..]) {
                self.length = Some(next);
                return Ok(Err(FrameError::Short));
            }
        }
        self.line = end_of(&body).to_vec();
        Ok(Ok(body))
    }
}

/// Appends a line to `bytes`, or its start if it has more than `most` bytes.
async fn read_line(
    input: &mut (impl AsyncBufRead + Unpin),
    most: u64,
    bytes: &mut Vec<u8>,
) -> io::Result<()> {
    let mut input = input.take(most);
    let start = bytes.len();
    // tokio's `read_until` looks at one byte after the other.
    loop {
        let ready = input.fill_buf().await?;
        let line_end = memchr::memchr(b'\n', ready).map(|at| at + 1);
        let taken = line_end.unwrap_or(ready.len());
        bytes.extend_from_slice(&ready[..taken]);
        input.consume(taken);
        if line_end.is_some() || taken == 0 {
            break;
        }
    }
    if bytes.len() == start { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(()) }
}

/// The number, if `line` is complete and ends in a `Content-Length`.
fn length_in(line: &[u8]) -> Option<u64> {
    let end = String::from_utf8_lossy(end_of(line.strip_suffix(b"\n")?)).to_ascii_lowercase();
    let (_, number) = end.rsplit_once("content-length:")?;
    number.trim().parse().ok()
}

fn end_of(line: &[u8]) -> &[u8] {
    &line[line.len().saturating_sub(HEADER_BYTES)..]
}

#[cfg(test)]
mod tests {
    use super::*;

    const GOOD: &str = r#"{"text": "Content-Length: 5\r\n"}"#;

    async fn read_all(input: &str) -> Vec<Frame> {
        let mut frames = Frames::new(input.as_bytes());
        let mut all = Vec::new();
        while let Some(frame) = frames.next().await {
            all.push(frame);
        }
        all
    }

    #[tokio::test]
    async fn any_wrong_length_costs_only_its_own_message() {
        for length in 0..200 {
            let input = format!("Content-Length: {length}\r\n\r\n{GOOD}{}", wrap(GOOD));
            let frames = read_all(&input).await;
            assert_eq!(frames.len(), 2, "{length}");
            assert_eq!(frames[1], Ok(GOOD.into()), "{length}");
        }
    }

    #[tokio::test]
    async fn a_header_may_have_other_fields_and_spellings() {
        let length = GOOD.len();
        for header in [
            format!("content-length:{length}\n\n"),
            format!("\r\n\r\nContent-Length: {length}\r\n\r\n"),
            format!("A: 1\r\nContent-Length: {length}\r\nContent-Type: text/json\r\nB: 2\r\n\r\n"),
            format!("{}Content-Length: {length}\r\n\r\n", "x".repeat(STEP_BYTES as usize - 5)),
        ] {
            assert_eq!(read_all(&format!("{header}{GOOD}")).await, [Ok(GOOD.into())]);
        }
    }
}
