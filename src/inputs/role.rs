//! What a file can be taken for.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Template,
    /// Plainly a parameter file, though it may be malformed.
    Parameters,
    /// Names and values, which are a parameter file only if the names are a template's.
    Values,
    Terraform,
    TerraformValues,
    TerraformPlan,
    CdkManifest,
    CdkAssets,
    /// A project file, or cfn-lint's.
    Settings,
    /// It may be a template, and is listed as unchecked with this reason.
    Suspect(Suspicion),
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suspicion {
    Unparsed,
    Unfilled,
    Serverless,
    StraySection,
    Fragment,
    Misnamed,
    OddlyNamed,
    Beanstalk,
    OrgFormation,
    RainModule,
}

impl Suspicion {
    /// Another tool makes a template of it.
    pub fn is_filled_in(self) -> bool {
        matches!(self, Self::Unfilled | Self::Serverless | Self::Beanstalk | Self::OrgFormation | Self::RainModule)
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::Unparsed => {
                "this file does not parse as YAML or JSON, and shows no sign of being a template or a parameter file"
            }
            Self::Unfilled => {
                "Jinja or Terraform fills this template in, and the result is not known; check that instead"
            }
            Self::Serverless => {
                "this is part of a Serverless Framework service; check what `serverless package` writes"
            }
            Self::StraySection => {
                "this file has a template's section but looks like something else; name it as a template to check it"
            }
            Self::Fragment => {
                "this is only a part of a template; check the template that it goes into, or list all its parts as one `template` in `.stackvet.yaml`"
            }
            Self::Misnamed => "this file is named as a template but has none of a template's sections",
            Self::OddlyNamed => {
                "this looks like a template, but its name does not say so; name it as a template to check it"
            }
            Self::Beanstalk => "Elastic Beanstalk makes a template of this file; check that instead",
            Self::OrgFormation => "this is in org-formation's dialect; check what `org-formation print-stacks` writes",
            Self::RainModule => "this is a module of Rain; check what `rain pkg` writes for the template that uses it",
        }
    }
}
