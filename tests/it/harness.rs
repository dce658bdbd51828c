//! Starts the real binary on a free loopback port, and speaks just enough HTTP to it.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::Value;

/// How long anything may take before a test fails. No passing test waits for it.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// The binary, with none of the settings of whoever runs the tests.
pub fn stackvet() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_stackvet"));
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("STACKVET_")) {
        command.env_remove(name);
    }
    command
}

/// Writes a file, and makes the folders above it.
pub fn write(folder: &Path, path: &str, content: impl AsRef<[u8]>) {
    let path = folder.join(path);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, content).unwrap();
}

/// A temporary folder with these paths and texts.
pub fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        write(folder.path(), path, text);
    }
    folder
}

pub fn copy_folder(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &target);
        } else {
            std::fs::copy(entry.path(), target).unwrap();
        }
    }
}

/// Replaces a text that the file must hold.
#[track_caller]
pub fn edit(folder: &Path, path: &str, old: &str, new: &str) {
    let text = std::fs::read_to_string(folder.join(path)).unwrap();
    assert!(text.contains(old), "{path} lacks {old}");
    write(folder, path, text.replace(old, new));
}

/// A running `stackvet serve`, killed when it is dropped.
pub struct Server {
    pub address: SocketAddr,
    process: Child,
    log: Receiver<String>,
    /// Holds `stackvet.yaml`, for a server that has a config file.
    pub folder: tempfile::TempDir,
}

impl Server {
    pub fn start() -> Self {
        Self::with_args(&[])
    }

    pub fn with_args(args: &[&str]) -> Self {
        Self::launch(tempfile::tempdir().unwrap(), |command| command.args(args))
    }

    /// Starts with this text as the config file.
    pub fn with_config(config: &str) -> Self {
        Self::in_folder(folder_with(&[("stackvet.yaml", config)]))
    }

    /// Starts with the folder's `stackvet.yaml` as the config file.
    pub fn in_folder(folder: tempfile::TempDir) -> Self {
        Self::launch(folder, |command| command.args(["--config", "stackvet.yaml"]))
    }

    /// Starts in `folder`, with whatever arguments and environment `prepare` adds.
    pub fn launch(folder: tempfile::TempDir, prepare: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let mut command = stackvet();
        command.args(["serve", "--listen", "127.0.0.1:0"]).current_dir(&folder).stderr(Stdio::piped());
        let mut process = prepare(&mut command).spawn().unwrap();
        let (lines, (sender, log)) = (BufReader::new(process.stderr.take().unwrap()).lines(), channel());
        std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let mut server = Self { address: ([127, 0, 0, 1], 0).into(), process, log, folder };
        server.address = server.logged("listening")["address"].as_str().unwrap().parse().unwrap();
        server
    }

    /// The next log line whose message starts so.
    pub fn logged(&self, message: &str) -> Value {
        loop {
            let line = self.log.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("`{message}` was never logged"));
            let entry: Value = serde_json::from_str(&line).unwrap_or_else(|_| panic!("not a JSON log line: {line}"));
            if entry["message"].as_str().is_some_and(|text| text.starts_with(message)) {
                return entry;
            }
        }
    }

    /// Sends a signal, named as `kill` names it.
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.process.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn wait(&mut self) -> ExitStatus {
        self.process.wait().unwrap()
    }

    pub fn get(&self, path: &str) -> Response {
        self.send("GET", path, &[], b"")
    }

    pub fn post(&self, path: &str, content_type: &str, body: impl AsRef<[u8]>) -> Response {
        self.send("POST", path, &[("Content-Type", content_type)], body)
    }

    pub fn post_json(&self, path: &str, body: &Value) -> Response {
        self.post(path, "application/json", body.to_string())
    }

    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: impl AsRef<[u8]>) -> Response {
        let mut stream = self.begin(method, path, headers, body.as_ref().len());
        stream.write_all(body.as_ref()).unwrap();
        Response::read(stream)
    }

    /// Sends a request's headers and leaves its body to the caller. HTTP/1.0 keeps the response free of chunks.
    pub fn begin(&self, method: &str, path: &str, headers: &[(&str, &str)], length: usize) -> TcpStream {
        let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let head =
            format!("{method} {path} HTTP/1.0\r\nHost: {}\r\nContent-Length: {length}\r\n{headers}\r\n", self.address);
        let mut stream = self.connect();
        stream.write_all(head.as_bytes()).unwrap();
        stream
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Both fail only if the test has ended the process itself.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// All that the server sends until it closes the connection. If it leaves bytes unread, it closes with a reset.
///
/// A bare `read` will not do: on a socket with a timeout, a signal to the test program makes it fail.
#[track_caller]
pub fn read_until_closed(mut stream: TcpStream) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Err(error) = stream.read_to_end(&mut bytes) {
        assert_eq!(error.kind(), ErrorKind::ConnectionReset, "{error}");
    }
    bytes
}

pub struct Response {
    pub status: u16,
    head: String,
    pub body: Vec<u8>,
}

impl Response {
    pub fn read(mut stream: TcpStream) -> Self {
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).unwrap();
        Self::parse(bytes)
    }

    pub fn parse(mut bytes: Vec<u8>) -> Self {
        let end = bytes.windows(4).position(|window| window == b"\r\n\r\n").expect("a response");
        let head = String::from_utf8(bytes[..end].to_vec()).unwrap();
        Self { status: head[9..12].parse().unwrap(), head, body: bytes.split_off(end + 4) }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.head.lines().filter_map(|line| line.split_once(": "));
        headers.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    pub fn text(&self) -> &str {
        std::str::from_utf8(&self.body).unwrap()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|_| panic!("not JSON: {} {}", self.status, self.text()))
    }

    /// The JSON of a 200.
    #[track_caller]
    pub fn ok(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text());
        self.json()
    }

    /// Asserts a problem with this status and code, whose detail holds `words`.
    #[track_caller]
    pub fn assert_refused(&self, status: u16, code: &str, words: &str) {
        let problem = self.json();
        assert_eq!((self.status, problem["code"].as_str()), (status, Some(code)), "{problem}");
        assert_eq!(self.header("content-type"), Some("application/problem+json"));
        assert!(problem["detail"].as_str().unwrap().contains(words), "{problem}");
    }
}

/// Asserts that a file of the project holds this generated text. With `UPDATE_SNAPSHOTS` set, writes it first.
#[track_caller]
pub fn assert_pinned(path: &str, text: &str) {
    let pinned = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(&pinned, text).unwrap();
    }
    let is_same = std::fs::read_to_string(pinned).unwrap().lines().eq(text.lines());
    assert!(is_same, "{path} has changed: run `UPDATE_SNAPSHOTS=1 cargo test` and review it");
}
