//! What a string holds that reads otherwise than its author meant: dynamic references and variables.

mod dynamic_references;
mod substitution;

#[cfg(test)]
mod tests;
