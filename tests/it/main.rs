//! Tests of the built binary, as its users meet it. They are one test program because linking is slow.

mod harness;
mod routes;
