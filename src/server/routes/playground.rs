//! `GET /`: the playground. Its files are built from `web/` and committed, so that the Rust build needs no Node.

use std::sync::OnceLock;

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use sha2::{Digest, Sha256};

use crate::server::state::App;

/// The page may load and call this service alone, and may never turn text into markup or script.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

struct Asset {
    path: &'static str,
    media_type: &'static str,
    text: &'static str,
    tag: OnceLock<String>,
}

static ASSETS: [Asset; 5] = [
    Asset::new("/", "text/html; charset=utf-8", include_str!("../playground/index.html")),
    Asset::new("/assets/app.js", "text/javascript; charset=utf-8", include_str!("../playground/app.js")),
    Asset::new("/assets/app.css", "text/css; charset=utf-8", include_str!("../playground/app.css")),
    Asset::new("/assets/icon.svg", "image/svg+xml", include_str!("../playground/icon.svg")),
    Asset::new("/assets/licenses.txt", "text/plain; charset=utf-8", include_str!("../playground/licenses.txt")),
];

pub fn router() -> Router<App> {
    let add = |router: Router<App>, asset: &'static Asset| {
        router.route(asset.path, get(move |request: Request| std::future::ready(asset.serve(&request))))
    };
    ASSETS.iter().fold(Router::new(), add)
}

impl Asset {
    const fn new(path: &'static str, media_type: &'static str, text: &'static str) -> Self {
        Self { path, media_type, text, tag: OnceLock::new() }
    }

    /// A browser asks each time whether its copy is current, so an upgrade never mixes old files with new.
    fn serve(&'static self, request: &Request) -> Response {
        // The tag is weak because it stands for the compressed bytes too.
        let tag = self.tag.get_or_init(|| format!("W/\"{}\"", hex::encode(Sha256::digest(self.text))));
        let headers = [
            (header::CONTENT_TYPE, self.media_type),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::REFERRER_POLICY, "no-referrer"),
            (header::CACHE_CONTROL, "no-cache"),
            (header::ETAG, tag),
        ]
        .map(|(name, value)| (name, HeaderValue::from_static(value)));
        if request.headers().get(header::IF_NONE_MATCH).is_some_and(|held| held == tag) {
            (StatusCode::NOT_MODIFIED, headers).into_response()
        } else {
            (headers, self.text).into_response()
        }
    }
}
