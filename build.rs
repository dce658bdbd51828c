//! Embeds every step under `migrations/`, so that a new version of a built-in pack needs only its file.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=migrations");
    let mut names = Vec::new();
    for entry in fs::read_dir("migrations")? {
        names.extend(entry?.file_name().into_string().ok().filter(|name| name.ends_with(".yaml")));
    }
    names.sort();
    let steps = names.iter().map(|name| {
        let path = format!("migrations/{name}");
        format!("({path:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?})))")
    });
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::write(out_dir.join("migrations.rs"), format!("&[{}]", steps.collect::<Vec<_>>().join(", ")))
}
