//! Patterns in which `*` is any text and `?` any one character, as IAM and packs write them.

pub fn matches(pattern: &str, text: &str, is_same: fn(&u8, &u8) -> bool) -> bool {
    let (pattern, text) = (pattern.as_bytes(), text.as_bytes());
    let (mut at, mut read) = (0, 0);
    // Where to go on from if the last `*` must take one more character.
    let mut retry = None;
    while let Some(byte) = text.get(read) {
        match (pattern.get(at), retry) {
            (Some(b'*'), _) if at + 1 == pattern.len() => return true,
            (Some(b'*'), _) => (at, retry) = (at + 1, Some((at + 1, read + 1))),
            (Some(wanted), _) if *wanted == b'?' || is_same(wanted, byte) => (at, read) = (at + 1, read + 1),
            (_, Some((after_star, next))) => (at, read, retry) = (after_star, next, Some((after_star, next + 1))),
            (_, None) => return false,
        }
    }
    pattern[at..].iter().all(|&byte| byte == b'*')
}
