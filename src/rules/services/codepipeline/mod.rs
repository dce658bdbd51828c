//! Pipelines.

mod artifacts;
mod providers;
mod stages;

const PIPELINE: &str = "AWS::CodePipeline::Pipeline";
const STRUCTURE: &str = "https://docs.aws.amazon.com/codepipeline/latest/userguide/reference-pipeline-structure.html";

#[cfg(test)]
mod tests;
