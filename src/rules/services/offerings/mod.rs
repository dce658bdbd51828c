//! What AWS offers, where and until when. The registry's lists age, so a name that may have come out since
//! they were made draws only a warning.

mod engines;
mod instance_places;
mod instance_types;
mod retired;

#[cfg(test)]
mod tests;
