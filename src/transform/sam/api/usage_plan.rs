//! `Auth.UsagePlan`: a plan, a key and the link between them, for one API or shared by several.

use crate::source::Node;
use crate::transform::sam::Sam;
use crate::transform::sam::build::map;
use crate::transform::sam::field::Field;
use crate::transform::sam::owner::Owner;

const TYPES: [(&str, &str); 3] = [
    ("UsagePlan", "AWS::ApiGateway::UsagePlan"),
    ("ApiKey", "AWS::ApiGateway::ApiKey"),
    ("UsagePlanKey", "AWS::ApiGateway::UsagePlanKey"),
];

/// One API's part in a usage plan.
pub struct PlanShare<'a> {
    api: Owner<'a>,
    stage: &'a str,
    settings: Field<'a>,
}

impl<'a> Sam<'a, '_> {
    /// Makes an API's own plan, or gives its part in the shared one.
    pub(super) fn usage_plan(&mut self, api: Owner<'a>, stage: &'a str) -> Option<PlanShare<'a>> {
        let plan = PlanShare { api, stage, settings: api.get("Auth").get("UsagePlan").if_set()? };
        match self.resolved_text(plan.settings.get("CreateUsagePlan")) {
            Some("SHARED") => return Some(plan),
            Some("NONE") => {}
            _ => self.add_plan(api.stem, api.condition, &[plan]),
        }
        None
    }

    pub(super) fn shared_usage_plan(&mut self, plans: &[PlanShare<'a>]) {
        let condition = self.shared_condition("SharedUsagePlanCondition", plans.iter().map(|plan| plan.api.condition));
        self.add_plan("Serverless", condition, plans);
    }

    /// The last API's settings win.
    fn add_plan(&mut self, stem: &str, condition: Option<Node<'a>>, plans: &[PlanShare<'a>]) {
        let Some(last) = plans.last() else { return };
        let at = last.settings.at;
        let ids = TYPES.map(|(suffix, _)| at.join(&[stem, suffix]));
        let stages = |api_key, stage_key| {
            let stage = |plan: &PlanShare<'a>| {
                at.map().with(api_key, at.reference(plan.api.id)).with(stage_key, at.reference(plan.stage))
            };
            at.list(plans.iter().map(stage))
        };
        let resources = [
            (map! {at; "ApiStages": stages("ApiId", "Stage")}.pass(last.settings, "UsagePlanSettings"), None),
            (map! {at; "Enabled": true, "StageKeys": stages("RestApiId", "StageName")}, Some(ids[0])),
            (map! {at; "KeyId": at.reference(ids[1]), "KeyType": "API_KEY", "UsagePlanId": at.reference(ids[0])}, None),
        ];
        self.blame_on(last.api.id);
        for (((properties, depends_on), id), (_, ty)) in resources.into_iter().zip(ids).zip(TYPES) {
            self.add_with(map! {at; "Condition": condition, "DependsOn": depends_on}, id, ty, properties);
            plans.iter().for_each(|plan| self.output.names.offer(plan.api.id, ty, id));
        }
    }
}
