//! The SAM transform: its verdict, and the shape of its output.
//!
//! Each SAM resource becomes the resources that SAM makes of it, with their ids, types, conditions and
//! references. What the user wrote passes through under its CloudFormation name, for the ordinary rules
//! to judge. What SAM makes up is opaque unless a rule needs it.

mod api;
mod artifact;
mod build;
mod compute;
mod connector;
mod events;
mod field;
mod function;
mod globals;
mod graphql;
mod output;
mod owner;
mod parameters;
mod references;
mod refusals;
mod role;
mod rules;
mod shape;
mod simple;
mod state_machine;
#[cfg(test)]
mod tests;

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::rewrite::Allowance;
use super::{Context, Expansion, LANGUAGE_EXTENSIONS, SERVERLESS};
use crate::budget::Refusal;
use crate::diagnostic::Sink;
use crate::source::Span;
use build::At;
use field::Field;
use owner::{Owner, SamKind};

/// One run of the transform.
struct Sam<'a, 'c> {
    cx: &'c Context<'a, 'c>,
    /// Takes the findings that are not to be shown.
    muted: &'c Sink,
    /// A macro runs first, and may mend all that SAM would refuse.
    follows_macro: bool,
    /// `AWS::LanguageExtensions` runs first, and may put a value in place of any function.
    functions_may_be_resolved: bool,
    template: Field<'a>,
    /// The resources as the user wrote them.
    written: FxHashMap<&'a str, Field<'a>>,
    /// Whether the template may have resources that it does not show.
    has_hidden_resources: bool,
    subject: refusals::Subject<'a>,
    reported: RefCell<FxHashSet<(Span, String)>>,
    globals: globals::Globals<'a>,
    apis: api::Apis<'a>,
    rollouts: Vec<function::Rollout<'a>>,
    output: output::Output<'a, 'c>,
}

/// Replaces the template's SAM resources, `Globals` and `Connectors`, and reports what SAM refuses.
pub fn expand<'a>(expansion: &mut Expansion<'a>, cx: &Context<'a, '_>, allowance: &Allowance) -> Result<(), Refusal> {
    let template = Field::new("template", At { arena: cx.arena, span: expansion.root.span }, expansion.root);
    let resources = template.get("Resources");
    let muted = Sink::default();
    let mut earlier = expansion.transforms.iter().map(|(name, _)| *name).take_while(|name| *name != SERVERLESS);
    let mut sam = Sam {
        cx,
        muted: &muted,
        follows_macro: expansion.has_unknown_macro && earlier.any(|name| !name.starts_with("AWS::")),
        functions_may_be_resolved: expansion.uses(LANGUAGE_EXTENSIONS),
        template,
        written: resources.fields().map(|resource| (resource.key, resource)).collect(),
        has_hidden_resources: resources.is_open(),
        subject: refusals::Subject::default(),
        reported: RefCell::default(),
        globals: globals::Globals::default(),
        apis: api::Apis::default(),
        rollouts: Vec::new(),
        output: output::Output::new(resources, allowance),
    };
    sam.run(resources)?;
    expansion.root = sam.finish();
    expansion.generated.extend(sam.output.generated);
    Ok(())
}

impl<'a> Sam<'a, '_> {
    /// Events add routes to APIs, and connectors read the roles of what the others made, so those two come last.
    fn run(&mut self, resources: Field<'a>) -> Result<(), Refusal> {
        self.read_globals();
        let mut owners = Vec::new();
        for resource in resources.fields() {
            self.proceed()?;
            owners.extend(self.read_owner(resource));
        }
        for &owner in owners.iter().filter(|owner| matches!(owner.kind, SamKind::Api | SamKind::HttpApi)) {
            self.apis.declare(owner);
        }
        // An implicit API replaces any resource of its id, so those wait until the events are known.
        owners.sort_by_key(|owner| [SamKind::Api, SamKind::HttpApi].map(SamKind::implicit_id).contains(&owner.id));
        for &owner in &owners {
            self.proceed()?;
            if !self.apis.is_implicit(owner.id) {
                self.expand_owner(owner);
            }
        }
        self.expand_apis();
        self.expand_rollouts();
        self.expand_connectors(&owners, resources);
        self.proceed()
    }

    fn expand_owner(&mut self, owner: Owner<'a>) {
        self.blame_on(owner.id);
        match owner.kind {
            SamKind::Function => self.function(owner),
            SamKind::StateMachine => self.state_machine(owner),
            SamKind::WebSocketApi => self.websocket_api(owner),
            SamKind::GraphQlApi => self.graphql_api(owner),
            SamKind::SimpleTable => self.simple_table(owner),
            SamKind::LayerVersion => self.layer(owner),
            SamKind::Application => self.application(owner),
            SamKind::CapacityProvider => self.capacity_provider(owner),
            SamKind::NetworkConnector => self.network_connector(owner),
            SamKind::MicrovmImage => self.microvm_image(owner),
            SamKind::WebFunction => self.web_function(owner),
            SamKind::Api | SamKind::HttpApi | SamKind::Connector => {}
        }
    }

    /// For any loop whose length the input decides. [`Self::run`] ends with the refusal.
    fn should_stop(&self) -> bool {
        self.proceed().is_err()
    }

    fn proceed(&self) -> Result<(), Refusal> {
        self.output.allowance.check()
    }
}
