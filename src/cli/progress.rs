//! A sign of life on a terminal while long work goes on.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::output;

/// Work that ends within the first tick shows nothing.
const TICK: Duration = Duration::from_millis(400);

pub fn during<T>(activity: &str, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (running, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let (start, mut line) = (Instant::now(), String::new());
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                line = format!("{activity}... {:.1} s", start.elapsed().as_secs_f32());
                output::remark(&format!("\r{line}"))?;
            }
            if line.is_empty() { Ok(()) } else { output::remark(&format!("\r{}\r", " ".repeat(line.len()))) }
        });
        // Dropped on a panic too, or the scope would wait for ever.
        let _running = running;
        work()
    })
}
