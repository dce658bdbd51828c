//! Deployments: parameter sets, nested stacks, CDK and Terraform, each a call that binds values to a template.

mod inputs;
mod parallel;
mod plan;

use bumpalo::Bump;

pub use inputs::{discover, is_in_foreign_folder, shows_template};
pub use plan::Plan;

use crate::budget::{Budget, Refusal};
use crate::report::{Description, Sink, TemplateDescription};
use crate::source::Files;
use crate::transform::{self, Given};

pub fn judge<'a>(plan: &Plan<'a>, files: &Files<'a>, budget: &Budget, sink: &Sink) -> Result<Description, Refusal> {
    let arena = Bump::new();
    let mut description = Description::default();
    for source in &plan.templates {
        let mut template =
            TemplateDescription { file: files.get(source.file).path.to_owned(), ..TemplateDescription::default() };
        if let Some(document) = &source.document {
            let expansion = transform::expand(
                document.root,
                &transform::Context { arena: &arena, files, budget, sink, argument: &|_| Given::Open },
            )?;
            let resources = expansion.root.get("Resources").map(|section| section.entries()).unwrap_or_default();
            template.resources = resources
                .iter()
                .filter_map(|entry| Some((entry.key.to_owned(), entry.value.get("Type")?.text()?.to_owned())))
                .collect();
        }
        description.templates.push(template);
    }
    Ok(description)
}
