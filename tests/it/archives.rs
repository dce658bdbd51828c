//! Folders sent as tar, tar.gz and zip.

use std::io::{Cursor, Write};
use std::path::Path;

use tar::EntryType;

use crate::bodies::{gzip, paths};
use crate::harness::Server;
use crate::templates::{BROKEN, MINIMAL};

type Files<'a> = [(&'a str, &'a [u8])];

fn append(archive: &mut tar::Builder<Vec<u8>>, kind: EntryType, path: &str, content: &[u8]) {
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(kind);
    header.set_size(content.len() as u64);
    archive.append_data(&mut header, path, content).unwrap();
}

/// With the pax header that `git archive` writes, and a folder.
fn tar(files: &Files) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    append(&mut archive, EntryType::XGlobalHeader, "pax_global_header", b"16 comment=1a9f\n");
    append(&mut archive, EntryType::Directory, "infra/", b"");
    files.iter().for_each(|(path, content)| append(&mut archive, EntryType::Regular, path, content));
    archive.into_inner().unwrap()
}

pub fn zip(files: &Files) -> Vec<u8> {
    let (mut archive, options) =
        (zip::ZipWriter::new(Cursor::new(Vec::new())), zip::write::SimpleFileOptions::default());
    archive.add_directory("infra/", options).unwrap();
    for (path, content) in files {
        // As `zip` does, so that the inner archive stands in the outer as it is.
        let method =
            if path.ends_with(".zip") { zip::CompressionMethod::Stored } else { zip::CompressionMethod::Deflated };
        archive.start_file(*path, options.compression_method(method)).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// With its links as links.
pub fn zip_folder(folder: &Path) -> Vec<u8> {
    let (mut archive, options) =
        (zip::ZipWriter::new(Cursor::new(Vec::new())), zip::write::SimpleFileOptions::default());
    for entry in ignore::WalkBuilder::new(folder).standard_filters(false).build() {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(folder).unwrap().to_str().unwrap();
        if let Ok(target) = path.read_link() {
            archive.add_symlink(name, target.to_str().unwrap(), options).unwrap();
        } else if path.is_file() {
            archive.start_file(name, options).unwrap();
            archive.write_all(&std::fs::read(&path).unwrap()).unwrap();
        }
    }
    archive.finish().unwrap().into_inner()
}

/// A zip in which each `from` is overwritten, to get names that the writer refuses.
fn renamed(mut zip: Vec<u8>, from: &[u8], to: &[u8]) -> Vec<u8> {
    while let Some(start) = memchr::memmem::find(&zip, from) {
        zip[start..start + to.len()].copy_from_slice(to);
    }
    zip
}

pub fn archives(files: &Files) -> [(&'static str, Vec<u8>); 3] {
    [("application/x-tar", tar(files)), ("application/gzip", gzip(&tar(files))), ("application/zip", zip(files))]
}

#[test]
fn a_repository_is_judged_by_the_files_that_can_matter() {
    let (server, long_path) = (Server::start(), format!("{}app.yaml", "deep/".repeat(40)));
    let files: &Files = &[
        ("./infra/app.yaml", BROKEN.as_bytes()),
        (&long_path, MINIMAL.as_bytes()),
        ("infra/boot.sh", b"echo hello\n"),
        ("infra/._app.yaml", b"\0\x05\x16\x07"),
        ("logo.png", b"\x89PNG\0\0"),
        ("dump.sql", &[b'-'; 300_000]),
        ("node_modules/left-pad/broken.json", b"{"),
    ];
    for (content_type, body) in archives(files) {
        let report = server.post("/v1/validate", content_type, body).ok();
        assert_eq!(paths(&report), [&long_path, "infra/app.yaml"], "{content_type}");
        assert_eq!(report["findings"][0]["file"], "infra/app.yaml");
    }
}

#[test]
fn only_the_files_that_can_matter_count_against_the_limit() {
    let (server, valid) = (Server::with_config("format: 1\nlimits: {files: 2}"), MINIMAL.as_bytes());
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
    for (content_type, body) in archives(&[("app.yaml", MINIMAL.repeat(200).as_bytes())]) {
        for damaged in [&body[..body.len() / 2], MINIMAL.as_bytes()] {
            server.post("/v1/validate", content_type, damaged).assert_refused(400, "bad_request", "not a whole");
        }
    }
    let endless_name = gzip(&tar(&[(&"a".repeat(3 << 20), b"")]));
    server.post("/v1/validate", "application/gzip", endless_name).assert_refused(400, "bad_request", "not a whole");
}

#[test]
fn several_tars_and_gzip_members_are_read_as_one() {
    let (server, first) = (Server::start(), tar(&[("a.yaml", MINIMAL.as_bytes())]));
    let second = tar(&[("a.yaml", MINIMAL.as_bytes()), ("b.yaml", BROKEN.as_bytes())]);
    let both = [&first[..], &second].concat();
    let too_large_to_hold = tar(&[("disk.img", &vec![0; 5 << 20])]);
    for (content_type, body) in [
        ("application/gzip", [gzip(&first), gzip(&second)].concat()),
        ("application/gzip", both.chunks(700).flat_map(gzip).collect()),
        ("application/gzip", [gzip(&both), vec![0; 5_000]].concat()),
        ("application/gzip", [gzip(&too_large_to_hold), gzip(&both)].concat()),
        ("application/x-tar", both),
    ] {
        assert_eq!(paths(&server.post("/v1/validate", content_type, body).ok()), ["a.yaml", "b.yaml"]);
    }
}

#[test]
fn what_follows_an_archive_is_not_dropped() {
    let (server, files) = (Server::start(), [("a.yaml", MINIMAL.as_bytes())]);
    for (content_type, body) in archives(&files) {
        let body = [body, BROKEN.into()].concat();
        server.post("/v1/validate", content_type, body).assert_refused(400, "bad_request", "not a whole");
    }
    let two_zips = [zip(&[("b.yaml", BROKEN.as_bytes())]), zip(&files)].concat();
    server.post("/v1/validate", "application/zip", two_zips).assert_refused(400, "bad_request", "joined");
}

#[test]
fn two_different_files_of_one_name_are_refused() {
    let (server, files) =
        (Server::start(), [("infra/a.yaml", BROKEN.as_bytes()), ("infra\\a.yaml", MINIMAL.as_bytes())]);
    for (content_type, body) in archives(&files) {
        server.post("/v1/validate", content_type, body).assert_refused(400, "bad_request", "named `infra/a.yaml`");
    }
    let twice = renamed(zip(&files), b"infra\\", b"infra/");
    server.post("/v1/validate", "application/zip", twice).assert_refused(400, "bad_request", "same name");
}

#[test]
fn a_zips_legacy_names_are_read_as_code_page_437() {
    let body = zip(&[("caf1.yaml", BROKEN.as_bytes()), ("caf2.yaml", MINIMAL.as_bytes())]);
    let body = renamed(renamed(body, b"caf1", b"caf\x8a"), b"caf2", b"caf\x82");
    assert_eq!(paths(&Server::start().post("/v1/validate", "application/zip", body).ok()), ["cafè.yaml", "café.yaml"]);
}

#[test]
fn a_tar_that_is_too_large_is_told_to_use_gzip() {
    let server = Server::with_config("format: 1\nserver: {body_bytes: 2000}\n");
    let send = |media_type| server.post("/v1/validate", media_type, [0; 4_096]);
    send("application/x-tar").assert_refused(413, "limit_exceeded", "compress the tar with gzip");
    assert_eq!(send("application/gzip").json()["detail"], "the body is larger than 2000 bytes (limit `body_bytes`)");
}
