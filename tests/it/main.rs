//! Tests of the built binary, as its users meet it. They are one test program because linking is slow.

mod access;
mod archives;
mod bodies;
mod cases;
mod cfn_lint;
mod check;
mod deploy;
mod explain;
mod fix;
mod formats;
mod harness;
mod inputs;
mod openapi;
mod operations;
mod packs;
mod playground;
mod project;
mod query;
mod recipes;
mod routes;
mod secrets;
mod slack;
