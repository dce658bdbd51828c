//! Folders sent as tar, tar.gz and zip.

use std::io::{Cursor, Write};

use tar::EntryType;

use crate::bodies::{gzip, paths};
use crate::harness::Server;
use crate::routes::{BROKEN, VALID};

type Files<'a> = [(&'a str, &'a [u8])];

fn append(archive: &mut tar::Builder<Vec<u8>>, kind: EntryType, path: &str, content: &[u8]) {
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(kind);
    header.set_size(content.len() as u64);
    archive.append_data(&mut header, path, content).unwrap();
}

/// With the pax header that `git archive` writes, a folder and a link.
fn tar(files: &Files) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    append(&mut archive, EntryType::XGlobalHeader, "pax_global_header", b"16 comment=1a9f\n");
    append(&mut archive, EntryType::Directory, "infra/", b"");
    append(&mut archive, EntryType::Symlink, "link.yaml", b"");
    files.iter().for_each(|(path, content)| append(&mut archive, EntryType::Regular, path, content));
    archive.into_inner().unwrap()
}

fn zip(files: &Files) -> Vec<u8> {
    let (mut archive, options) =
        (zip::ZipWriter::new(Cursor::new(Vec::new())), zip::write::SimpleFileOptions::default());
    archive.add_directory("infra/", options).unwrap();
    archive.add_symlink("link.yaml", "infra/app.yaml", options).unwrap();
    for (path, content) in files {
        archive.start_file(*path, options).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn archives(files: &Files) -> [(&'static str, Vec<u8>); 3] {
    [("application/x-tar", tar(files)), ("application/gzip", gzip(&tar(files))), ("application/zip", zip(files))]
}

#[test]
fn a_repository_is_judged_by_the_files_that_can_matter() {
    let (server, long_path) = (Server::start(), format!("{}app.yaml", "deep/".repeat(40)));
    let files: &Files = &[
        ("./infra/app.yaml", BROKEN.as_bytes()),
        (&long_path, VALID.as_bytes()),
        ("infra/boot.sh", b"echo hello\n"),
        ("infra/._app.yaml", b"\0\x05\x16\x07"),
        ("logo.png", b"\x89PNG\0\0"),
        ("dump.sql", &[b'-'; 300_000]),
        ("node_modules/left-pad/broken.json", b"{"),
    ];
    for (content_type, body) in archives(files) {
        let report = server.post("/v1/validate", content_type, body).ok();
        assert_eq!(paths(&report), [&long_path, "infra/app.yaml", "infra/boot.sh"], "{content_type}");
        assert_eq!(report["findings"][0]["file"], "infra/app.yaml");
    }
}

#[test]
fn an_oversized_data_file_is_noted_and_an_oversized_template_refused() {
    let server = Server::with_config("format: 1\nlimits: {file_bytes: 100}");
    for (content_type, body) in archives(&[("app.yaml", VALID.as_bytes()), ("data.json", &[b'1'; 101])]) {
        let report = server.post("/v1/validate", content_type, body).ok();
        assert_eq!((paths(&report), report["unchecked"][0]["file"].as_str()), (vec!["app.yaml"], Some("data.json")));
    }
    for (content_type, body) in archives(&[("app.yaml", VALID.as_bytes()), ("big.yaml", VALID.repeat(3).as_bytes())]) {
        server.post("/v1/validate", content_type, body).assert_refused(413, "limit_exceeded", "`big.yaml`");
    }
}

#[test]
fn only_the_files_that_can_matter_count_against_the_limit() {
    let (server, valid) = (Server::with_config("format: 1\nlimits: {files: 2}"), VALID.as_bytes());
    for (content_type, body) in archives(&[("a.py", b"1"), ("b.py", b"2"), ("y.yaml", valid), ("z.yaml", valid)]) {
        assert_eq!(paths(&server.post("/v1/validate", content_type, body).ok()), ["y.yaml", "z.yaml"]);
    }
    for (content_type, body) in archives(&[("x.yaml", valid), ("y.yaml", valid), ("z.yaml", valid)]) {
        server.post("/v1/validate", content_type, body).assert_refused(413, "limit_exceeded", "`files`");
    }
}

#[test]
fn what_an_archive_inflates_to_is_bounded() {
    let server = Server::with_config("format: 1\nserver: {body_bytes: 20000, archive_bytes: 100000}");
    let [_, compressed @ ..] = archives(&[("a.yaml", &[b'#'; 15_000]), ("b.yaml", &[b'#'; 15_000])]);
    for (content_type, body) in compressed {
        server.post("/v1/validate", content_type, body).assert_refused(413, "limit_exceeded", "`body_bytes`");
    }
    let zeros = gzip(&tar(&[("disk.img", &vec![0; 200_000])]));
    server.post("/v1/validate", "application/gzip", zeros).assert_refused(413, "limit_exceeded", "`archive_bytes`");
}

#[test]
fn a_damaged_archive_is_refused() {
    let server = Server::start();
    for (content_type, body) in archives(&[("app.yaml", VALID.repeat(200).as_bytes())]) {
        for damaged in [&body[..body.len() / 2], VALID.as_bytes()] {
            server.post("/v1/validate", content_type, damaged).assert_refused(400, "bad_request", "not a whole");
        }
    }
    let endless_name = gzip(&tar(&[(&"a".repeat(3 << 20), b"")]));
    server.post("/v1/validate", "application/gzip", endless_name).assert_refused(400, "bad_request", "not a whole");
}

#[test]
fn a_gate_does_not_pass_files_among_which_is_no_template() {
    let (server, envelope) = (Server::start(), serde_json::json!({"files": {"a.yaml": "a: 1", "b.yaml": "b: 1"}}));
    server.post_json("/v1/validate?fail_on=error", &envelope).assert_refused(400, "bad_request", "none of the files");
    let report = server.post_json("/v1/validate", &envelope).ok();
    assert_eq!(report["unchecked"][0]["reason"], "none of the files is a template, so nothing was judged");
}
