//! The playground's files, and the routes that only it needs. tests/e2e drives the page in a browser.

use serde_json::json;

use crate::harness::Server;

#[test]
fn each_file_that_the_page_names_is_served_once() {
    let server = Server::start();
    let page = server.get("/");
    assert!(page.header("content-security-policy").unwrap().starts_with("default-src 'none';"));
    let paths: Vec<_> = page.text().split('"').filter(|value| value.starts_with("assets/")).collect();
    assert_eq!(paths.len(), 3);
    for path in paths.iter().map(|path| format!("/{path}")) {
        let first = server.get(&path);
        let again = server.send("GET", &path, &[("If-None-Match", first.header("etag").unwrap())], "");
        assert_eq!((first.status, again.status, again.text()), (200, 304, ""), "{path}");
    }
}

#[test]
fn regions_are_listed_with_their_partitions() {
    let listed = Server::start().get("/v1/regions").ok();
    assert!(listed["regions"].as_array().unwrap().contains(&json!({"name": "cn-north-1", "partition": "aws-cn"})));
}
