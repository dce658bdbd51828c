//! Reads the `Accept` header.

use axum::http::{HeaderMap, header};
use stackvet::Format;

/// The format that the header likes best. JSON wins a tie, and serves a client that likes none.
pub fn preferred(headers: &HeaderMap) -> Format {
    let values = headers.get_all(header::ACCEPT).iter().filter_map(|value| value.to_str().ok());
    let wishes = values.flat_map(|value| value.split(',')).filter_map(Wish::parse).filter(|wish| wish.quality > 0.0);
    let tie_break = |wish: &Wish| (!wish.is_wildcard, wish.format == Format::Json);
    let best = wishes.max_by(|a, b| a.quality.total_cmp(&b.quality).then(tie_break(a).cmp(&tie_break(b))));
    best.map_or(Format::Json, |wish| wish.format)
}

/// One entry of the header, such as `text/*;q=0.5`.
struct Wish {
    format: Format,
    quality: f32,
    is_wildcard: bool,
}

impl Wish {
    fn parse(entry: &str) -> Option<Self> {
        let mut parts = entry.split(';').map(str::trim);
        let media_type = parts.next()?.to_ascii_lowercase();
        let quality = parts.find_map(|part| part.strip_prefix("q=")).unwrap_or("1").parse().ok()?;
        Some(Self { format: format_for(&media_type)?, quality, is_wildcard: media_type.ends_with('*') })
    }
}

fn format_for(media_type: &str) -> Option<Format> {
    match media_type {
        "*/*" | "application/*" => Some(Format::Json),
        "text/*" => Some(Format::Text),
        "text/xml" => Some(Format::Junit),
        _ => Format::ALL.into_iter().find(|format| format.media_type().split(';').next() == Some(media_type)),
    }
}
