//! A body that is cut short is refused, wherever the cut falls, unless nothing of it was lost.

use crate::archives::{archives, zip};
use crate::bodies::{form, gzip};
use crate::harness::Server;
use crate::templates::{BROKEN, MINIMAL};

/// Each block's boundary, each of the last bytes, and some places at random.
fn cuts(length: usize) -> Vec<usize> {
    let mut random = fastrand::Rng::with_seed(11);
    let anywhere: Vec<_> = (0..40).map(|_| random.usize(..length)).collect();
    (0..length).step_by(512).chain(length.saturating_sub(30)..length).chain(anywhere).collect()
}

#[track_caller]
fn assert_whole_or_refused(server: &Server, headers: &[(&str, &str)], body: &[u8], words: &str) {
    let send = |body| server.send("POST", "/v1/validate?as_of=2026-12-31", headers, body);
    let whole = send(body).ok();
    assert_eq!(whole["valid"], false);
    for cut in cuts(body.len()) {
        let response = send(&body[..cut]);
        let lost_only_padding = body[cut..].iter().all(|byte| b"\0\r\n".contains(byte));
        if response.status == 200 && lost_only_padding {
            assert_eq!(response.json(), whole, "cut at {cut}");
        } else {
            assert_eq!(response.status, 400, "{headers:?}, cut at {cut} of {}", body.len());
            response.assert_refused(400, "bad_request", words);
        }
    }
}

#[test]
fn an_archive() {
    let (server, inner) = (Server::start(), zip(&[("app.yaml", MINIMAL.as_bytes())]));
    let of_one_block = format!("{MINIMAL:512}");
    let files = [("a.yaml", of_one_block.as_bytes()), ("function.zip", &inner), ("z.yaml", BROKEN.as_bytes())];
    for (content_type, body) in archives(&files) {
        assert_whole_or_refused(&server, &[("Content-Type", content_type)], &body, "not a whole");
    }
}

#[test]
fn a_gzipped_body() {
    let body = gzip(format!("{MINIMAL}{}   Properties: {{}}\n", "# comment\n".repeat(500)).as_bytes());
    assert_whole_or_refused(&Server::start(), &[("Content-Encoding", "gzip")], &body, "not whole gzip");
}

#[test]
fn a_form() {
    let body = form(&[("template", Some("a.yaml"), MINIMAL), ("template", Some("z.yaml"), BROKEN)]);
    let headers = [("Content-Type", "multipart/form-data; boundary=edge")];
    assert_whole_or_refused(&Server::start(), &headers, body.as_bytes(), "not a whole form");
}
