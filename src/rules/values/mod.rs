//! What holds for the values of any template, whatever services it uses.

mod outputs;
mod regions;
mod stack_parameters;
