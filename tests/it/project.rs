//! A folder of files in which to run the command.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::harness::{self, Server, folder_with, stackvet};

pub struct Project(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self(folder_with(files))
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        harness::write(self.0.path(), path, content);
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap()
    }

    /// Runs `stackvet` with the words of `args`.
    pub fn run(&self, args: &str) -> Ran {
        self.pipe("", args)
    }

    pub fn pipe(&self, input: &str, args: &str) -> Ran {
        self.execute(stackvet().args(args.split_whitespace()).env_remove("CLICOLOR_FORCE"), input)
    }

    /// Runs a script as a pipeline would: with `stackvet` on the `PATH`, the server in `STACKVET_URL`, and no more.
    pub fn run_script(&self, script: &str, server: &Server) -> Ran {
        let binaries = Path::new(env!("CARGO_BIN_EXE_stackvet")).parent().unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).env_clear().env("STACKVET_URL", format!("http://{}", server.address));
        shell.env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()));
        self.execute(&mut shell, "")
    }

    pub fn execute(&self, command: &mut Command, input: &str) -> Ran {
        let command = command.current_dir(&self.0).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Ran {
    /// Asserts the exit code, and that the output or the remarks hold `words`.
    #[track_caller]
    pub fn assert(&self, code: i32, words: &str) -> &Self {
        let has_words = self.out.contains(words) || self.err.contains(words);
        assert!(
            self.code == code && has_words,
            "wanted {code} and `{words}`, got {}:\n{}{}",
            self.code,
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }
}
