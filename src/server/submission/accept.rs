//! Reads the `Accept` header.

use axum::http::{HeaderMap, header};
use stackvet::Format;

/// The format that the header likes best. JSON wins a tie, and serves a client that likes none.
pub fn preferred(headers: &HeaderMap) -> Format {
    let values = headers.get_all(header::ACCEPT).iter().filter_map(|value| value.to_str().ok());
    let liked = values.flat_map(|value| value.split(',')).filter_map(|range| {
        let mut parts = range.split(';').map(str::trim);
        let media_type = parts.next()?.to_ascii_lowercase();
        let quality = parts.find_map(|part| part.strip_prefix("q=")).map_or(Some(1.0), |q| q.parse::<f32>().ok())?;
        let format = format_for(&media_type).filter(|_| quality > 0.0)?;
        Some((format, quality, (!media_type.ends_with('*'), format == Format::Json)))
    });
    liked.max_by(|a, b| a.1.total_cmp(&b.1).then(a.2.cmp(&b.2))).map(|(format, ..)| format).unwrap_or_default()
}

fn format_for(media_type: &str) -> Option<Format> {
    match media_type {
        "*/*" | "application/*" => Some(Format::Json),
        "text/*" => Some(Format::Text),
        "text/xml" => Some(Format::Junit),
        _ => Format::ALL.into_iter().find(|format| format.media_type().split(';').next() == Some(media_type)),
    }
}
