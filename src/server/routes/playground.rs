//! `GET /`: the playground. Its files are built from `web/` and committed, so that the Rust build needs no Node.

use std::sync::OnceLock;

use axum::Router;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use sha2::{Digest, Sha256};

use crate::server::state::App;

/// The page may load and call this service alone, and may never turn text into markup or script.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

struct Asset {
    media_type: &'static str,
    text: &'static str,
    tag: OnceLock<String>,
}

static PAGE: Asset = Asset::new("text/html; charset=utf-8", include_str!("../playground/index.html"));

static ASSETS: [(&str, Asset); 4] = [
    ("/assets/app.js", Asset::new("text/javascript; charset=utf-8", include_str!("../playground/app.js"))),
    ("/assets/app.css", Asset::new("text/css; charset=utf-8", include_str!("../playground/app.css"))),
    ("/assets/icon.svg", Asset::new("image/svg+xml", include_str!("../playground/icon.svg"))),
    ("/assets/licenses.txt", Asset::new("text/plain; charset=utf-8", include_str!("../playground/licenses.txt"))),
];

/// Open the playground
#[utoipa::path(
    get, path = "/", tag = "Integrations",
    responses(
        (status = 200, description = "A page that checks templates as they are typed.", body = String, content_type = "text/html"),
        (status = 304, description = "The browser's copy is current."),
    ),
)]
pub async fn playground(headers: HeaderMap) -> Response {
    PAGE.serve(&headers)
}

pub fn assets() -> Router<App> {
    ASSETS.iter().fold(Router::new(), |router, (path, asset)| {
        router.route(path, get(move |headers: HeaderMap| std::future::ready(asset.serve(&headers))))
    })
}

impl Asset {
    const fn new(media_type: &'static str, text: &'static str) -> Self {
        Self { media_type, text, tag: OnceLock::new() }
    }

    /// A browser asks each time whether its copy is current, so an upgrade never mixes old files with new.
    fn serve(&'static self, request_headers: &HeaderMap) -> Response {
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
        if request_headers.get(header::IF_NONE_MATCH).is_some_and(|held| held == tag) {
            (StatusCode::NOT_MODIFIED, headers).into_response()
        } else {
            (headers, self.text).into_response()
        }
    }
}
