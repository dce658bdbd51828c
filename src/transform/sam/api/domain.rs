//! `Domain`: a custom domain name, its mappings to a stage, and its DNS records.

use crate::catalogue::coded;
use crate::transform::sam::Sam;
use crate::transform::sam::build::{MapBuilder, map};
use crate::transform::sam::field::Field;
use crate::transform::sam::owner::{Owner, SamKind};
use crate::transform::sam::refusals::error_if;
use crate::transform::sam::rules::{INVALID_VALUE, raised_in};
use crate::words::quote;

/// The hosted zone of every CloudFront distribution.
const CLOUDFRONT_ZONE: &str = "Z2FDTNDATAQYW2";

fn regional_target<'a>(domain: Field<'a>, id: &'a str) -> MapBuilder<'a> {
    let at = domain.at;
    map! {at; "HostedZoneId": at.attribute(id, "RegionalHostedZoneId"), "DNSName": at.attribute(id, "RegionalDomainName")}
}

coded!(BASE_PATH {
    rule: INVALID_VALUE,
    name: "base-path-characters",
    evidence: raised_in!("model/api/apiv2_generator.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Shop:
              Type: AWS::Serverless::HttpApi
        -     Properties: {Domain: {DomainName: shop.example.com, CertificateArn: !ImportValue tls, BasePath: v1.0}}
        +     Properties: {Domain: {DomainName: shop.example.com, CertificateArn: !ImportValue tls, BasePath: v1}}
    ",
});

impl<'a> Sam<'a, '_> {
    pub(super) fn rest_domain(&mut self, api: Owner<'a>, stage: &'a str) {
        let Some(domain) = api.get("Domain").if_set() else { return };
        let (at, dns) = (domain.at, domain.get("Route53"));
        let endpoint =
            self.resolved_text(domain.get("EndpointConfiguration")).filter(|it| matches!(*it, "EDGE" | "PRIVATE"));
        let is_private = endpoint == Some("PRIVATE");
        let (prefix, ty, mapping_type, name_key) = if is_private {
            (
                "ApiGatewayDomainNameV2",
                "AWS::ApiGateway::DomainNameV2",
                "AWS::ApiGateway::BasePathMappingV2",
                "DomainNameArn",
            )
        } else {
            ("ApiGatewayDomainName", "AWS::ApiGateway::DomainName", "AWS::ApiGateway::BasePathMapping", "DomainName")
        };
        let id = self.hashed_id(prefix, &self.identity(domain.get("DomainName")));
        let if_private = |key, wanted| if is_private == wanted { domain.get(key).if_set() } else { None };
        let properties = map! {at;
            "DomainName": domain.get("DomainName").or(at.opaque()),
            "EndpointConfiguration": map! {at; "Types": [endpoint.unwrap_or("REGIONAL")], "IpAddressType": domain.get("IpAddressType")},
            "SecurityPolicy": domain.get("SecurityPolicy").if_set(),
            "EndpointAccessMode": domain.get("EndpointAccessMode").if_set(),
            "Policy": if_private("Policy", true),
            "MutualTlsAuthentication": if_private("MutualTlsAuthentication", false),
            "OwnershipVerificationCertificateArn": if_private("OwnershipVerificationCertificateArn", false),
        };
        let certificate_key = if endpoint.is_some() { "CertificateArn" } else { "RegionalCertificateArn" };
        self.add(api, id, ty, properties.with(certificate_key, domain.get("CertificateArn").or(at.opaque())));

        let mapping =
            map! {at; "RestApiId": at.reference(api.id), "Stage": at.reference(stage)}.with(name_key, at.reference(id));
        self.mappings(api, mapping_type, "BasePathMapping", "BasePath", &mapping);
        if let Some(access) = domain.get("AccessAssociation").if_set()
            && is_private
        {
            let source = access.get("VpcEndpointId").or(at.opaque());
            let association = self.hashed_id("DomainNameAccessAssociation", &[id, &self.identity(source)].concat());
            self.add(api, association, "AWS::ApiGateway::DomainNameAccessAssociation", map! {access.at;
                "DomainNameArn": at.reference(id), "AccessAssociationSourceType": "VPCE", "AccessAssociationSource": source,
            });
        }
        let target = match endpoint {
            None => regional_target(domain, id),
            Some("EDGE") => map! {at;
                "HostedZoneId": CLOUDFRONT_ZONE, "DNSName": dns.get("DistributionDomainName").or(at.attribute(id, "DistributionDomainName")),
            },
            Some(_) => map! {at;
                "HostedZoneId": dns.get("VpcEndpointHostedZoneId").or(at.opaque()), "DNSName": dns.get("VpcEndpointDomainName").or(at.opaque()),
            },
        };
        self.records(api, target);
    }

    /// The domain of an HTTP or a WebSocket API.
    pub(super) fn regional_domain(&mut self, api: Owner<'a>, stage: &'a str) {
        let Some(domain) = api.get("Domain").if_set() else { return };
        let at = domain.at;
        let id = self.hashed_id("ApiGatewayDomainNameV2", &self.identity(domain.get("DomainName")));
        let configuration = map! {at;
            "EndpointType": "REGIONAL",
            "CertificateArn": domain.get("CertificateArn"),
            "SecurityPolicy": domain.get("SecurityPolicy").if_set(),
            "OwnershipVerificationCertificateArn": domain.get("OwnershipVerificationCertificateArn").if_set(),
        };
        self.add(
            api,
            id,
            "AWS::ApiGatewayV2::DomainName",
            map! {at;
                "DomainName": domain.get("DomainName").or(at.opaque()),
                "DomainNameConfigurations": [configuration],
                "MutualTlsAuthentication": domain.get("MutualTlsAuthentication").if_set(),
            },
        );
        let mapping =
            map! {at; "ApiId": at.reference(api.id), "Stage": at.reference(stage), "DomainName": at.reference(id)};
        self.mappings(api, "AWS::ApiGatewayV2::ApiMapping", "ApiMapping", "ApiMappingKey", &mapping);
        self.records(api, regional_target(domain, id));
    }

    /// One mapping for each base path, or one for the whole domain.
    fn mappings(
        &mut self,
        api: Owner<'a>,
        ty: &'static str,
        suffix: &str,
        path_key: &'a str,
        mapping: &MapBuilder<'a>,
    ) {
        let paths = api.get("Domain").get("BasePath");
        if !paths.is_set() || !(paths.is_list() || paths.text().is_some() || paths.referenced().is_some()) {
            return self.add(api, api.id_with(suffix), ty, mapping.clone());
        }
        for path in paths.one_or_many() {
            let is_parameter = path.node.is_some_and(|node| self.is_parameter_reference(node));
            if paths.is_list() {
                self.expect(path, path.is_string() || is_parameter, "a string");
            }
            let resolved = self.resolve(path);
            let text = resolved.map_or("", |resolved| resolved.text);
            if api.kind != SamKind::Api
                && !text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-_".contains(&byte))
            {
                let complaint = format!("is {}, but may hold only letters, digits, `/`, `-` and `_`", quote(text));
                let is_certain = resolved.is_some_and(|resolved| resolved.is_certain);
                self.refuse_value(&BASE_PATH, path, &complaint).at_most(error_if(is_certain));
            }
            let id = api.at.join(&[api.stem, self.alphanumeric(text), suffix]);
            self.add(api, id, ty, mapping.clone().with(path_key, path.holding(path.at.built_from([path]))));
        }
    }

    /// The domains in one hosted zone share a group of records.
    fn records(&mut self, api: Owner<'a>, target: MapBuilder<'a>) {
        let domain = api.get("Domain");
        let Some(dns) = domain.get("Route53").if_set() else { return };
        let (at, name) = (dns.at, domain.get("DomainName").or(dns.at.opaque()));
        let zone = dns.get("HostedZoneId").if_set().unwrap_or_else(|| dns.get("HostedZoneName").or(at.opaque()));
        let is_separate = api.kind == SamKind::Api && dns.get("SeparateRecordSetGroup").is_set();
        let own_part = if is_separate { self.identity(name) } else { String::new() };
        let id = self.hashed_id("RecordSetGroup", &(self.identity(zone) + &own_part));
        if self.output.get(id).is_none() {
            self.add(api, id, "AWS::Route53::RecordSetGroup", at.map().with(zone.key, zone));
        }
        let target = target.with("EvaluateTargetHealth", dns.get("EvaluateTargetHealth")).done();
        let types: &[_] = if dns.get("IpV6").is_true() { &["A", "AAAA"] } else { &["A"] };
        for &ty in types {
            let record = map! {at;
                "Name": name, "Type": ty, "AliasTarget": target, "Region": dns.get("Region"), "SetIdentifier": dns.get("SetIdentifier"),
            };
            // APIs that share a domain share its records.
            if self.output.is_first(&[id, ty, &self.identity(name), &self.identity(dns.get("SetIdentifier"))]) {
                self.output.append(id, &["Properties", "RecordSets"], at, record.done());
            }
        }
    }
}
