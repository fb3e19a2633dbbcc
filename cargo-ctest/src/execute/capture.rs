//! Keeps the start and the end of what a process prints, in bounded memory.

use std::io::{self, PipeWriter, Read, Write};
use std::process::Command;
use std::thread::{self, JoinHandle};

/// Follows the output of a process that has ended. To wait for the pipe to close would be to wait
/// for any daemon that holds it.
const END: &[u8] = b"\0\xffend of a process of cargo-ctest\xff\0";

/// Reads a process's standard output and error while it runs.
pub(super) struct Capture {
    writer: PipeWriter,
    reader: JoinHandle<io::Result<String>>,
}

impl Capture {
    /// Keeps the first and the last `bytes` that `command` will print.
    pub(super) fn of(command: &mut Command, bytes: usize) -> io::Result<Self> {
        let (pipe, writer) = io::pipe()?;
        command
            .stdout(writer.try_clone()?)
            .stderr(writer.try_clone()?);
        let reader = thread::Builder::new().spawn(move || read_ends(pipe, bytes))?;
        Ok(Self { writer, reader })
    }

    /// What was kept, once the process has ended.
    pub(super) fn finish(mut self) -> io::Result<String> {
        // The process may have made the pipe non-blocking. So short a write is whole or nothing.
        let is_full = |error: io::Error| error.kind() == io::ErrorKind::WouldBlock;
        while self.writer.write_all(END).is_err_and(is_full) {
            thread::yield_now();
        }
        // If the reader has stopped, it says why.
        self.reader.join().expect("reading can't panic")
    }
}

fn read_ends(mut pipe: impl Read, bytes: usize) -> io::Result<String> {
    let (mut kept, mut left_out, mut chunk) = (Vec::new(), 0, [0; 16 << 10]);
    let mut cut = |kept: &mut Vec<u8>, tail: usize| {
        left_out += kept.drain(bytes..kept.len() - tail).len();
    };
    loop {
        let (start, read) = (kept.len().saturating_sub(END.len()), pipe.read(&mut chunk)?);
        kept.extend(&chunk[..read]);
        if let Some(end) = memchr::memmem::find(&kept[start..], END) {
            kept.truncate(start + end);
            break;
        } else if read == 0 {
            break;
        } else if kept.len() > 3 * bytes + END.len() {
            cut(&mut kept, bytes + END.len());
        }
    }
    if kept.len() > 2 * bytes {
        cut(&mut kept, bytes);
    }
    if left_out > 0 {
        let note = format!("\n[{left_out} bytes left out]\n");
        kept.splice(bytes..bytes, note.into_bytes());
    }
    Ok(String::from_utf8_lossy(&kept).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(unix)]
    #[test]
    fn a_pipe_that_was_left_full_and_non_blocking_still_ends() {
        let (pipe, mut writer) = io::pipe().unwrap();
        rustix::io::ioctl_fionbio(&writer, true).unwrap();
        while writer.write(b"x").is_ok() {}
        let reader = thread::spawn(|| {
            thread::sleep(std::time::Duration::from_millis(100));
            read_ends(pipe, 1)
        });
        let kept = Capture { writer, reader }.finish().unwrap();
        assert!(kept.ends_with("bytes left out]\nx"), "{kept}");
    }

    #[test]
    fn both_ends_are_kept_wherever_the_reads_fall() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..200 {
            let text: String = (0..length).map(|_| random.alphanumeric()).collect();
            let stream = [text.as_bytes(), END, b"from a daemon"].concat();
            let mut pipe: Box<dyn Read> = Box::new(io::empty());
            for piece in stream.chunks(random.usize(1..50)) {
                pipe = Box::new(pipe.chain(piece));
            }
            let expected = match length {
                0..=20 => text.clone(),
                _ => {
                    let (head, tail) = (&text[..10], &text[length - 10..]);
                    format!("{head}\n[{} bytes left out]\n{tail}", length - 20)
                }
            };
            assert_eq!(read_ends(pipe, 10).unwrap(), expected);
        }
    }
}
