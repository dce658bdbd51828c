//! Standard output for the subcommands.

use std::io::{self, Write};

/// Colours are dropped unless a terminal is there to show them.
pub fn print_in_colour(text: &str) -> io::Result<()> {
    write(anstream::stdout(), text.as_bytes())
}

/// For diffs and files, which must come out byte for byte.
pub fn print(text: impl AsRef<[u8]>) -> io::Result<()> {
    write(io::stdout(), text.as_ref())
}

/// For what must not mix with the output that a pipeline reads.
pub fn remark(text: &str) -> io::Result<()> {
    write(anstream::stderr(), text.as_bytes())
}

/// A reader that has seen enough, such as `head`, changes neither the verdict nor the exit code.
fn write(mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}
