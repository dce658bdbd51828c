//! `AWS::Serverless::Function`.

mod alias;
mod destinations;
mod rollout;

pub use rollout::Rollout;

use super::Sam;
use super::build::{At, IntoNode, MapBuilder, map, tag_list};
use super::events::Target;
use super::field::Field;
use super::owner::Owner;
use super::role::{ROLE, grant};
use super::rules::{CONFLICT, IGNORED, raised_in};
use crate::catalogue::coded;
use crate::source::Node;

pub const PERMISSION: &str = "AWS::Lambda::Permission";
const RESERVED_TAGS: [&str; 3] = ["lambda:createdBy", "serverlessrepo:applicationId", "serverlessrepo:semanticVersion"];

/// The properties of a [`PERMISSION`] for `principal` to call the function.
pub fn invoke_permission<'a>(at: At<'a>, function: impl IntoNode<'a>, principal: &'a str) -> MapBuilder<'a> {
    map! {at; "Action": "lambda:InvokeFunction", "FunctionName": function, "Principal": principal}
}

coded!(RESERVED_TAG {
    rule: CONFLICT,
    name: "tag-is-not-reserved",
    evidence: raised_in!("model/__init__.py"),
    example: r#"
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
        -     Properties: {Tags: {"lambda:createdBy": shop}}
        +     Properties: {Tags: {createdBy: shop}}
    "#,
});

coded!(IMAGE_SETTING_ON_ZIP {
    rule: CONFLICT,
    name: "zip-has-no-image-setting",
    evidence: raised_in!("model/sam_resources.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
        -     Properties: {ImageConfig: {Command: [app.run]}}
        +     Properties: {Handler: app.run}
    ",
});

coded!(ZIP_SETTING_ON_IMAGE {
    rule: CONFLICT,
    name: "image-has-no-zip-setting",
    evidence: raised_in!("model/sam_resources.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
        -     Properties: {PackageType: Image, Handler: app.run}
        +     Properties: {PackageType: Image, ImageConfig: {Command: [app.run]}}
    ",
});

coded!(POLICIES_WITH_ROLE {
    rule: IGNORED,
    name: "policies-need-generated-role",
    evidence: UNPROVEN,
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
        -     Properties: {Role: !ImportValue role, Policies: [AWSLambdaExecute]}
        +     Properties: {Policies: [AWSLambdaExecute]}
    ",
});

impl<'a> Sam<'a, '_> {
    pub(super) fn function(&mut self, owner: Owner<'a>) {
        let mut properties = self.function_properties(owner);
        let alias = self.publish_alias(owner);
        let target = Target::function(owner, alias);
        self.function_url(target);
        self.plan_rollout(owner, alias);
        let dead_letters = owner.get("DeadLetterQueue").if_set();
        let mut grants: Vec<_> = dead_letters.iter().map(|queue| grant(queue.at, [queue.get("TargetArn")])).collect();
        grants.extend(self.destinations(owner, alias));
        grants.extend(self.events(target));
        let role = self.execution_role(owner, "lambda.amazonaws.com", grants);
        properties.set("Role", self.function_role(owner, role));
        self.add_main(owner, properties);
    }

    fn function_properties(&self, owner: Owner<'a>) -> MapBuilder<'a> {
        let tracing = owner.get("Tracing").if_set().filter(|mode| !mode.is("Disabled"));
        // SAM leaves the mode out where a parameter says `Disabled`, which Lambda would refuse.
        let mode =
            |mode: Field<'a>| if mode.referenced().is_some() { mode.holding(mode.at.built_from([mode])) } else { mode };
        let dead_letters = owner.get("DeadLetterQueue").if_set();
        let capacity = owner.get("CapacityProviderConfig").if_set();
        let mut properties = map! {owner.properties.at;
            "Tags": self.lambda_tags(owner),
            "TracingConfig": tracing.map(|tracing| map! {tracing.at; "Mode": mode(tracing)}),
            "DeadLetterConfig": dead_letters.map(|queue| map! {queue.at; "TargetArn": queue.get("TargetArn").or(queue.at.opaque())}),
            "CapacityProviderConfig": capacity.map(|it| map! {it.at;
                "LambdaManagedInstancesCapacityProviderConfig": it.at.map().pass(it, "CapacityProviderConfig"),
            }),
        }
        .pass(owner.properties, "FunctionSettings");
        let package = owner.get("PackageType");
        let code = match package.text() {
            Some("Image") => self.image_code(owner, &mut properties).done(),
            None if package.is_set() => owner.at.opaque(),
            _ => self
                .zip_code(owner, &mut properties)
                .with("SourceKMSKeyArn", owner.get("SourceKMSKeyArn").if_set())
                .done(),
        };
        properties.with("Code", code)
    }

    pub(super) fn lambda_tags(&self, owner: Owner<'a>) -> Option<Field<'a>> {
        for tag in owner.get("Tags").fields().filter(|tag| RESERVED_TAGS.contains(&tag.key)) {
            self.refuse(&RESERVED_TAG, tag.at.span, format!("SAM keeps the tag {} for itself", tag.name()))
                .help("Rename the tag.");
        }
        tag_list(owner.get("Tags"))
    }

    fn zip_code(&self, owner: Owner<'a>, properties: &mut MapBuilder<'a>) -> MapBuilder<'a> {
        let (inline, uri, image) = (owner.get("InlineCode"), owner.get("CodeUri"), owner.get("ImageUri"));
        let lacking: Vec<_> =
            ["Runtime", "Handler"].map(|key| owner.get(key)).into_iter().filter(|it| !it.is_set()).collect();
        lacking.iter().for_each(|field| properties.set(field.key, field.at.opaque()));
        let image_setting = [owner.get("ImageConfig"), image].into_iter().find(|field| self.is_surely_set(*field));
        if let Some(setting) =
            image_setting.filter(|it| !owner.properties.is_open() && (it.key != image.key || !lacking.is_empty()))
        {
            let text = format!("{} is for container images, but the function is a zip archive", setting.name());
            self.refuse(&IMAGE_SETTING_ON_ZIP, setting.at.span, text).help("Add `PackageType: Image`, or remove it.");
            properties.entries.retain(|entry| entry.key != setting.key);
        } else if let Some(&first) = lacking.first() {
            self.require(first, owner.properties);
        }
        // With neither, the SAM command uploads the template's folder.
        if inline.node.is_some() {
            map! {inline.at; "ZipFile": inline}
        } else {
            self.archive(uri)
        }
    }

    fn image_code(&self, owner: Owner<'a>, properties: &mut MapBuilder<'a>) -> MapBuilder<'a> {
        let zip_settings = ["Runtime", "Handler", "Layers"];
        if let Some(setting) = zip_settings.map(|key| owner.get(key)).into_iter().find(|it| self.is_surely_set(*it)) {
            self.refuse(
                &ZIP_SETTING_ON_IMAGE,
                setting.at.span,
                format!("a container image cannot have {}", setting.name()),
            )
            .help("Remove `Runtime`, `Handler` and `Layers`. `IgnoreGlobals` keeps out those of `Globals`.")
            .related(owner.get("PackageType").span(), "the function is an image")
            .aws_reason("Runtime, Handler, Layers cannot be present when PackageType is of type `Image`");
        }
        properties.entries.retain(|entry| !zip_settings.contains(&entry.key));
        let (uri, metadata) = (owner.get("ImageUri"), owner.resource.get("Metadata"));
        let is_built = ["Dockerfile", "DockerContext"].iter().any(|key| !metadata.get(key).is_missing());
        if !is_built {
            self.require(uri, owner.properties);
        }
        // Packaging pushes a local image and writes its address here.
        let is_final = !is_built && (uri.is_function() || uri.text().is_some_and(|text| text.contains(".dkr.")));
        map! {uri.at; "ImageUri": if is_final { uri } else { uri.holding(uri.at.built_from([uri])) }}
    }

    /// SAM generates the role where `Role` is absent, or is absent on one side of an `Fn::If`.
    fn function_role(&mut self, owner: Owner<'a>, role: MapBuilder<'a>) -> Field<'a> {
        let (given, id) = (owner.get("Role"), owner.id_with("Role"));
        let arn = owner.at.attribute(id, "Arn");
        let Some((condition, value)) = self.fall_back(given, arn) else {
            let policies = owner.get("Policies");
            if self.is_surely_set(given) && self.is_surely_set(policies) {
                self.refuse(
                    &POLICIES_WITH_ROLE,
                    policies.at.span,
                    "SAM ignores `Policies`, since the function has a `Role` of its own",
                )
                .help("Attach the policies to that role, or remove `Role`.")
                .related(given.at.span, "the role is given here");
            }
            return given;
        };
        self.add_with(owner.inherited(owner.at).with("Condition", condition), id, ROLE, role);
        given.holding(value)
    }

    /// Where `given` may be absent: the condition under which it is, and the value with `default` filled in.
    fn fall_back(&mut self, given: Field<'a>, default: Node<'a>) -> Option<(Option<Node<'a>>, Node<'a>)> {
        let Some((condition, then, otherwise)) = given.as_if() else {
            return if given.node.is_none() { Some((None, default)) } else { None };
        };
        let at = given.at.on(given.span());
        let known = condition.text().filter(|name| self.has_condition(name));
        match (then.is_no_value(), otherwise.is_no_value()) {
            (false, false) => None,
            (true, true) => Some((None, default)),
            (true, false) => {
                let when_absent = if known.is_some() { Some(condition) } else { None };
                Some((when_absent, at.choice(condition, default, otherwise.node?)))
            }
            (false, true) => {
                let negation =
                    known.map(|name| self.add_condition(at, at.join(&["NOT", name]), "Fn::Not", &[condition]));
                Some((negation, at.choice(condition, then.node?, default)))
            }
        }
    }

    fn function_url(&mut self, target: Target<'a>) {
        let owner = target.owner;
        let Some(config) = owner.get("FunctionUrlConfig").if_set() else { return };
        let at = config.at;
        let url = map! {at; "TargetFunctionArn": target.name(at)}.pass(config, "FunctionUrl");
        self.add(owner, owner.id_with("Url"), "AWS::Lambda::Url", url);
        if config.get("AuthType").is("NONE") {
            let by_url = map! {at;
                "Action": "lambda:InvokeFunctionUrl",
                "FunctionName": target.name(at),
                "Principal": "*",
                "FunctionUrlAuthType": "NONE",
            };
            self.add(owner, owner.id_with("UrlPublicPermissions"), PERMISSION, by_url);
            let invoke = invoke_permission(at, target.name(at), "*").with("InvokedViaFunctionUrl", true);
            self.add(owner, owner.id_with("URLInvokeAllowPublicAccess"), PERMISSION, invoke);
        }
    }
}
