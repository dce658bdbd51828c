//! The capabilities that a deployment grants, as its files or the request name them.

use crate::catalogue::{Severity, coded, rule};
use crate::diagnostic::{Diagnostic, Patch};
use crate::source::{Files, Span};
use crate::words;

pub const IAM: &str = "CAPABILITY_IAM";
pub const NAMED_IAM: &str = "CAPABILITY_NAMED_IAM";
pub const AUTO_EXPAND: &str = "CAPABILITY_AUTO_EXPAND";
const ALL: [&str; 3] = [IAM, NAMED_IAM, AUTO_EXPAND];
/// The misnamed capabilities that are reported for one deployment.
const MOST_FAULTS: usize = 10;

rule!(pub MISSING_CAPABILITY {
    id: "missing-capability",
    constraint: ("is-granted", refused("https://github.com/aws/serverless-application-model/issues/51").says(&["Requires capabilities : [{}]"])),
    category: Parameters,
    summary: "The deployment does not grant a capability that its templates need.",
    explanation: "IAM resources need `CAPABILITY_IAM`, and those with a name of their own `CAPABILITY_NAMED_IAM`, in nested stacks too. A transform needs `CAPABILITY_AUTO_EXPAND`: always in a nested stack, and in the root unless a change set deploys it. Any other name is refused.",
    cure: "Add the capability to the deployment's `--capabilities`.",
    example: "
          Resources:
            Readers:
              Type: AWS::IAM::Group
              Properties:
        >       GroupName: readers
          === request.yaml
        - parameter_sets: [{capabilities: [CAPABILITY_IAM]}]
        + parameter_sets: [{capabilities: [CAPABILITY_NAMED_IAM]}]
    ",
});

coded!(MISNAMED {
    rule: MISSING_CAPABILITY,
    name: "name-is-known",
    evidence: refused("https://github.com/aws-actions/aws-cloudformation-github-deploy/issues/130").says(&["1 validation error detected: Value '[{}]' at 'capabilities' failed to satisfy constraint: Member must satisfy constraint: [Member must satisfy enum value set: [CAPABILITY_AUTO_EXPAND, CAPABILITY_NAMED_IAM, CAPABILITY_IAM]]"]),
    example: "
        > Resources:
            Jobs: {Type: AWS::SQS::Queue}
          === request.yaml
        - parameter_sets: [{capabilities: [CAPABILITY_IMA]}]
        + parameter_sets: [{capabilities: [CAPABILITY_IAM]}]
    ",
});

/// What a deployment's list of capabilities comes to.
pub struct Grant {
    /// With slips mended, so that each is one mistake. None if it cannot be told what is meant.
    pub meant: Option<Vec<&'static str>>,
    pub faults: Vec<Diagnostic>,
}

impl Grant {
    pub fn read<'n>(names: impl IntoIterator<Item = (&'n str, Span)>, files: &Files) -> Self {
        let (mut meant, mut faults, mut is_clear) = (Vec::new(), Vec::new(), true);
        for (name, span) in names {
            if let Some(known) = ALL.into_iter().find(|known| *known == name) {
                meant.push(known);
            } else if name.contains(['$', '{']) || faults.len() == MOST_FAULTS {
                // A script fills the placeholder in.
                is_clear = false;
            } else {
                let (fault, mended) = misnamed(name, span, files);
                is_clear &= !mended.is_empty() || fault.severity != Severity::Error;
                meant.extend(mended);
                faults.push(fault);
            }
        }
        Self { meant: if is_clear { Some(meant) } else { None }, faults }
    }
}

/// The finding on a name that is no capability, and the capabilities that it stands for.
fn misnamed(name: &str, span: Span, files: &Files) -> (Diagnostic, Vec<&'static str>) {
    let mut fault = Diagnostic::new(&MISNAMED, span, format!("{} is not a capability", words::quote(name)));
    fault.help(format!("The capabilities are {}.", words::all_of(ALL))).aws(&[name]);
    let mut meant: Vec<_> = ALL.into_iter().filter(|known| name.contains(known)).collect();
    if meant.len() > 1 {
        fault.help("Give each capability as an item of a list. In one string, SAM parts them at spaces only.");
    } else if name.is_empty() || name == "CAPABILITY_RESOURCE_POLICY" {
        // The API's model has neither, but some tools drop the first, and SAM's help offers the second.
        fault.at_most(Severity::Warning);
    } else {
        let unprefixed = ALL.into_iter().find(|known| known.strip_prefix("CAPABILITY_") == Some(name));
        meant = unprefixed.or_else(|| Some(words::near_miss(name, ALL)?.text)).into_iter().collect();
        if let [meant] = meant[..] {
            fault.help(format!("Did you mean `{meant}`?")).fix(Patch::rename(files, span, name, meant));
        }
    }
    (fault, meant)
}
