//! A folder of files in which to run the command.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::harness::stackvet;

pub const VALID: &str =
    "Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n    Properties:\n      DelaySeconds: 5 # short\n";
/// [`VALID`] with a slip on line 5 that has a safe fix.
pub const SLIPPED: &str =
    "Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n    Properties:\n      DelaySecond: 5 # short\n";
pub const WITH_DELAY: &str = "Parameters:\n  Delay:\n    Type: Number\nResources:\n  Jobs:\n    Type: AWS::SQS::Queue\n    Properties:\n      DelaySeconds: !Ref Delay\n";

/// A parameter file for [`WITH_DELAY`].
pub fn delay(value: &str) -> String {
    format!(r#"[{{"ParameterKey": "Delay", "ParameterValue": "{value}"}}]"#)
}

pub struct Project(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), content).unwrap();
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
