//! The secret with which Slack signs its requests.

use std::fmt;

use hmac::{Hmac, KeyInit};
use sha2::Sha256;

/// A Slack app's signing secret. It cannot be printed.
#[derive(Clone)]
pub struct SigningSecret(Hmac<Sha256>);

impl fmt::Debug for SigningSecret {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("SigningSecret(..)")
    }
}

impl SigningSecret {
    /// None for a blank text, with which anyone could sign.
    pub fn new(text: &str) -> Option<Self> {
        let secret = text.trim();
        if secret.is_empty() {
            return None;
        }
        Hmac::new_from_slice(secret.as_bytes()).ok().map(Self)
    }

    pub fn signer(&self) -> Hmac<Sha256> {
        self.0.clone()
    }
}
