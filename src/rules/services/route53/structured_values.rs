//! The types of record whose values have several fields, each with limits of its own.

use super::values::VALUE;
use crate::catalogue::{Constraint, coded};

const KEYS_WITH_VALUE: [&str; 7] = ["alpn", "dohpath", "ech", "ipv4hint", "ipv6hint", "mandatory", "port"];
const KEYS_ALONE: [&str; 2] = ["no-default-alpn", "ohttp"];

coded!(NAPTR {
    rule: VALUE,
    name: "naptr-form",
    evidence: preflight(
        "pf-route53-naptr-field-count pf-route53-naptr-order-range pf-route53-naptr-preference-range \
        pf-route53-naptr-flags-quotes pf-route53-naptr-service-quotes pf-route53-naptr-regexp-quotes \
        pf-route53-naptr-regexp-replacement-exclusive"
    ),
    help: r#"Write one such as `100 10 "S" "SIP+D2U" "" _sip._udp.example.com`."#,
    example: r#"
          Type: AWS::Route53::RecordSet
        - Properties: {Type: NAPTR, ResourceRecords: ['100 10 S "SIP+D2U" "" sip.example.com']}
        + Properties: {Type: NAPTR, ResourceRecords: ['100 10 "S" "SIP+D2U" "" sip.example.com']}
    "#,
});

coded!(SOA {
    rule: VALUE,
    name: "soa-form",
    evidence: preflight("pf-route53-soa-field-count"),
    help: "Write one such as `ns.example.com. admin.example.com. 1 7200 900 1209600 86400`.",
    example: r#"
          Type: AWS::Route53::RecordSet
        - Properties: {Type: SOA, ResourceRecords: ['ns.example.com. admin.example.com. 1']}
        + Properties: {Type: SOA, ResourceRecords: ['ns.example.com. admin.example.com. 1 7200 900 1209600 86400']}
    "#,
});

coded!(SSHFP {
    rule: VALUE,
    name: "sshfp-form",
    evidence: preflight(
        "pf-route53-sshfp-field-count pf-route53-sshfp-hash-type-enum pf-route53-sshfp-fingerprint-hex"
    ),
    help: "Give the last three fields that `ssh-keygen -r` prints.",
    example: r#"
          Type: AWS::Route53::RecordSet
        - Properties: {Type: SSHFP, ResourceRecords: ['4 3 09f6a01d']}
        + Properties: {Type: SSHFP, ResourceRecords: ['4 2 09f6a01d']}
    "#,
});

coded!(TLSA {
    rule: VALUE,
    name: "tlsa-form",
    evidence: preflight(
        "pf-route53-tlsa-field-count pf-route53-tlsa-certificate-usage-enum pf-route53-tlsa-selector-enum \
        pf-route53-tlsa-matching-type-enum"
    ),
    help: "Write one such as `3 1 1 d2abde24`.",
    example: r#"
          Type: AWS::Route53::RecordSet
        - Properties: {Type: TLSA, ResourceRecords: ['3 2 1 d2abde24']}
        + Properties: {Type: TLSA, ResourceRecords: ['3 1 1 d2abde24']}
    "#,
});

coded!(BINDING {
    rule: VALUE,
    name: "service-binding-form",
    evidence: preflight(
        "pf-route53-https-field-format pf-route53-https-svcpriority-range pf-route53-svcb-svcpriority-range"
    ),
    help: r#"Write one such as `1 . alpn="h2"`."#,
    example: r#"
          Type: AWS::Route53::RecordSet
        - Properties: {Type: HTTPS, ResourceRecords: ['cdn.example.com']}
        + Properties: {Type: HTTPS, ResourceRecords: ['0 cdn.example.com']}
    "#,
});

coded!(PARAMETERS {
    rule: VALUE,
    name: "service-parameters",
    evidence: preflight(
        "pf-route53-svcparams-key-enum pf-route53-svcparams-key-value-format \
        pf-route53-svcparams-no-default-alpn-requires-alpn"
    ),
    help: r#"Write them as in `1 . alpn="h2,h3" no-default-alpn port=8443`."#,
    example: r#"
          Type: AWS::Route53::RecordSet
        - Properties: {Type: HTTPS, ResourceRecords: ['1 . no-default-alpn']}
        + Properties: {Type: HTTPS, ResourceRecords: ['1 . alpn="h2" no-default-alpn']}
    "#,
});

/// The constraint that the value breaks, and what the type takes in its place.
pub fn unmet(record_type: &str, text: &str) -> Option<(&'static Constraint, &'static str)> {
    let fields = fields(text);
    match record_type {
        "NAPTR" => Some((&NAPTR, unmet_naptr(&fields)?)),
        "SOA" if fields.len() != 7 => Some((&SOA, "a name server, a mailbox, a serial number and four times")),
        "SSHFP" => Some((&SSHFP, unmet_sshfp(&fields)?)),
        "TLSA" => Some((&TLSA, unmet_tlsa(&fields)?)),
        "HTTPS" | "SVCB" => match &fields[..] {
            [priority, _, rest @ ..] if is_at_most(priority, 32_767) => Some((&PARAMETERS, unmet_parameters(rest)?)),
            _ => Some((&BINDING, "a priority from 0 to 32767 and then a target")),
        },
        _ => None,
    }
}

/// Splits at white space that is neither escaped nor within double quotes.
fn fields(text: &str) -> Vec<&str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let is_gap = move |character: char| {
        let is_plain = !is_escaped;
        is_quoted ^= character == '"' && is_plain;
        is_escaped = character == '\\' && is_plain;
        character.is_whitespace() && is_plain && !is_quoted
    };
    text.split(is_gap).filter(|field| !field.is_empty()).collect()
}

fn is_at_most(field: &str, most: u16) -> bool {
    field.parse::<u16>().is_ok_and(|number| number <= most)
}

fn unmet_naptr(fields: &[&str]) -> Option<&'static str> {
    let &[order, preference, flags, service, pattern, replacement] = fields else {
        return Some("an order, a preference, flags, a service, a regular expression and a replacement");
    };
    if !is_at_most(order, u16::MAX) || !is_at_most(preference, u16::MAX) {
        Some("an order and a preference from 0 to 65535")
    } else if ![flags, service, pattern].iter().all(|field| field.starts_with('"') && field.ends_with('"')) {
        Some("its flags, service and regular expression in double quotes")
    } else if pattern != r#""""# && replacement != "." {
        Some("`.` for a replacement where it has a regular expression")
    } else {
        None
    }
}

fn unmet_sshfp(fields: &[&str]) -> Option<&'static str> {
    match fields {
        [_, hash, _] if !matches!(hash.parse::<u8>(), Ok(1 | 2)) => Some("the fingerprint type 1 or 2"),
        [_, _, print] if !print.bytes().all(|byte| byte.is_ascii_hexdigit()) => Some("a hexadecimal fingerprint"),
        [_, _, _] => None,
        _ => Some("an algorithm, a fingerprint type and a fingerprint"),
    }
}

fn unmet_tlsa(fields: &[&str]) -> Option<&'static str> {
    match fields {
        [usage, _, _, _] if !is_at_most(usage, 3) => Some("a usage from 0 to 3"),
        [_, selector, _, _] if !is_at_most(selector, 1) => Some("the selector 0 or 1"),
        [_, _, matching, _] if !is_at_most(matching, 2) => Some("a matching type from 0 to 2"),
        [_, _, _, _] => None,
        _ => Some("a usage, a selector, a matching type and the certificate's data"),
    }
}

fn unmet_parameters(parameters: &[&str]) -> Option<&'static str> {
    let keys = || parameters.iter().filter_map(|parameter| parameter.split('=').next());
    if keys().any(|key| !KEYS_WITH_VALUE.contains(&key) && !KEYS_ALONE.contains(&key)) {
        Some("only the keys `alpn`, `no-default-alpn`, `port`, `ipv4hint`, `ipv6hint`, `ech`, `dohpath` and `ohttp`")
    } else if parameters.iter().any(|parameter| KEYS_WITH_VALUE.contains(parameter)) {
        Some("its parameters as `key=value`")
    } else if keys().any(|key| key == "no-default-alpn") && !keys().any(|key| key == "alpn") {
        Some("`no-default-alpn` only beside `alpn`")
    } else {
        None
    }
}
