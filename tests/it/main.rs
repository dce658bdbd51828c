//! Tests of the built binary, as its users meet it. They are one test program because linking is slow.

mod access;
mod archives;
mod bodies;
mod harness;
mod inputs;
mod openapi;
mod operations;
mod playground;
mod query;
mod routes;
mod slack;
