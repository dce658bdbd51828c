//! What holds for the values of any template, whatever services it uses.

mod needless;
mod outputs;
mod parameter_hints;
mod regions;
mod secrets;
mod stack_parameters;
mod tags;
