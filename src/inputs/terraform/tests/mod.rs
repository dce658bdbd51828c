mod secrets;

use indoc::{formatdoc, indoc};

use crate::inputs::tests::{QUEUE, arguments, place, request_of, with_plan};
use crate::source::Node;

/// A stack resource with the template `app.yaml` and more arguments.
fn stack(more: &str) -> String {
    format!("resource \"aws_cloudformation_stack\" \"app\" {{\n  template_body = file(\"app.yaml\")\n  {more}\n}}\n")
}

/// Each call's name and arguments.
fn calls(files: &[(&str, &str)]) -> Vec<String> {
    let request = request_of(&[files, &[("app.yaml", QUEUE)]].concat());
    let name = |name: &str| name.replace("aws_cloudformation_stack.", "");
    with_plan(&request, |plan, _, _| {
        plan.calls.iter().map(|call| format!("{}: {}", name(&call.name), arguments(call))).collect()
    })
    .unwrap()
}

fn value_of(expression: &str) -> String {
    let main = stack(&format!("parameters = {{\n A = {expression}\n }}"));
    calls(&[("main.tf", &main)]).concat().replacen("app: A=", "", 1)
}

/// Each finding's rule and place, and each note's place.
fn remarks(files: &[(&str, &str)]) -> Vec<String> {
    let remarks = with_plan(&request_of(files), |_, files, found| {
        let findings =
            found.diagnostics.iter().map(|finding| format!("{} {}", finding.rule().id, place(files, finding.span)));
        findings.chain(found.unchecked.iter().map(|(span, _)| format!("unchecked {}", place(files, *span)))).collect()
    });
    remarks.unwrap()
}

/// The first template as JSON, and where the last of `keys` is written.
fn template(files: &[(&str, &str)], keys: &[&str]) -> (String, String) {
    let read = with_plan(&request_of(files), |plan, files, _| {
        assert_eq!(plan.templates.len(), 1);
        let root: Node = plan.templates[0].document.as_ref().unwrap().root;
        let (last, parents) = keys.split_last().unwrap();
        let span = root.dig(parents).unwrap().entry(last).unwrap().key_span;
        assert_eq!(files.text(span).trim_matches('"'), *last);
        (root.to_json()["Resources"].to_string().replace('"', ""), place(files, span))
    });
    read.unwrap()
}

/// The expected values are what Terraform 1.11 gives.
#[test]
fn expressions_come_to_what_terraform_makes_of_them() {
    for (expression, expected) in [
        (r#"format("%s-%03d-%v%%", "a", 7, true)"#, "a-007-true%"),
        (r#""${1.50}/${7 / 2}/${1 + 2 * 3}/${1 == "1"}""#, "1.5/3.5/7/false"),
        (r#"join("|", [title("ab cd-ef"), substr("hello", -3, -1), upper(trimspace(" x "))])"#, "Ab Cd-Ef|llo|X"),
        ("{ for\r\n k in [1] : k => k == 1 &&\n true\n ? \"a\"\n : \"b\" }[1]", "a"),
        (r#"jsonencode((true ? { a = 1, b = "x" } : {}).a)"#, "\"1\""),
        (r#"join(",", slice(["a", "b", "c"], 1, 3))"#, "b,c"),
        (r#"join(",", toset(["b", "a", "b"]))"#, "a,b"),
        (r#"join(",", [for i, s in compact(split(",", "a,,b")) : "${i}${s}" if s != "c"])"#, "0a,1b"),
        (r#"jsonencode({ for k, v in merge({ b = 1 }, { a = [null] }) : upper(k) => v })"#, r#"{"A":[null],"B":1}"#),
        (r#"yamlencode({ a = [1, { b = "x" }], c = {} })"#, "\"a\":\n- 1\n- \"b\": \"x\"\n\"c\": {}\n"),
        (r#"try({ a = 1 }.b, lookup({ a = 1 }, "b", coalesce("", element(["x", "y"], 3))))"#, "y"),
        (r#"join(",", flatten([[{ a = "1" }][*].a, keys(jsondecode("{\"k\": 2}"))]))"#, "1,k"),
        (r#"contains(range(3), 2) && !can({}.a) ? replace("a.b", ".", "$${x}") : "no""#, "a${x}b"),
        (
            "<<-X\n    a:\n      %{ for i in [1, 2] ~}\n      - ${i}\n      %{ endfor ~}\n\n    b\n    X",
            "a:\n        - 1\n        - 2\n  \nb\n",
        ),
        ("<<-X\n    a:\n      %{~ if true ~}\n      - $${b}\n      %{~ endif ~}\n    X", "    a:\n      - ${b}\n"),
    ] {
        assert_eq!(value_of(expression), expected, "{expression}");
    }
}

/// Each line of the table has an expression, and what `jsonencode` gives for it in both Terraform 1.15 and
/// OpenTofu 1.11, or `FAIL`.
#[test]
fn the_recorded_expressions_come_to_the_same() {
    let (variables, values) = (include_str!("variables.tf"), include_str!("terraform.tfvars"));
    for line in include_str!("expressions.jsonl").lines() {
        let (expression, expected): (String, String) = serde_json::from_str(line).unwrap();
        let main = stack(&format!("parameters = {{ A = try(jsonencode({expression}), \"FAIL\") }}")) + variables;
        let found = calls(&[("main.tf", &main), ("terraform.tfvars", values)]);
        assert_eq!(found, [format!("app: A={expected}")], "{expression}");
    }
}

#[test]
fn override_files_are_laid_over_the_others_in_order() {
    let main = stack("parameters = { Stage = \"old\" }") + VARIABLES;
    let first = "variable \"stage\" { default = \"a\" }\nlocals { values = { Stage = var.stage } }\n";
    let second = "variable \"stage\" { default = \"b\" }\nresource \"aws_cloudformation_stack\" \"app\" { parameters = local.values }\n";
    assert_eq!(calls(&[("override.tf", second), ("a_override.tf", first), ("z.tf", &main)]), ["app: Stage=b"]);
    assert_eq!(calls(&[("z.tf", &main), ("z.tofu", &stack("")), (".z.tf", &main)]), ["app: "]);

    let files = [("main.tf", &*main), ("override.tf.json", r#"{"locals": {}}"#), ("app.yaml", QUEUE)];
    assert_eq!(remarks(&files), ["unchecked override.tf.json:1", "unchecked main.tf:1"]);
}

#[test]
fn a_module_that_an_unread_file_calls_keeps_no_defaults() {
    let child = stack("parameters = local.values").replace("app.yaml", "../app.yaml") + VARIABLES;
    let caller = r#"{"module": {"a": {"source": "./a", "stage": "prod"}}}"#;
    assert_eq!(calls(&[("main.tf.json", caller), ("a/main.tf", &child)]), ["app: Days=?|Stage=?"]);
}

#[test]
fn later_tfvars_files_win() {
    let main = stack("parameters = local.values") + VARIABLES;
    let mut files = vec![("main.tf", &*main)];
    for (path, text, stage) in [
        ("terraform.tfvars", "stage = 1", 1),
        ("terraform.tfvars.json", r#"{"stage": 2}"#, 2),
        ("a.auto.tfvars.json", r#"{"stage": 3}"#, 3),
        ("b.auto.tfvars", "stage = 4", 4),
    ] {
        files.insert(0, (path, text));
        assert_eq!(calls(&files), [format!("app: Days=?|Stage={stage}")]);
    }
}

#[test]
fn a_tag_fails_in_yamldecode_unless_the_failure_is_caught() {
    let remarks_on = |name: &str| {
        let main = stack(&format!("name = {name}"));
        remarks(&[("main.tf", &main), ("app.yaml", QUEUE), ("tags.txt", "a: 1\nb: [!Ref c]\n")])
    };
    assert_eq!(remarks_on(r#"yamldecode(file("tags.txt")).a"#)[0], "terraform-not-well-formed tags.txt:2");
    assert!(remarks_on(r#"try(yamldecode(file("tags.txt")).a, "b")"#).is_empty());
    assert!(remarks_on(r#"true ? "b" : yamldecode(file("tags.txt")).a"#).is_empty());
    assert_eq!(remarks_on("{ a = 1 }.b"), ["unchecked main.tf:3"]);
}

#[test]
fn files_that_lead_to_no_stack_never_cost_the_report() {
    let (main, large) = (stack("parameters = { Stage = \"a\" }"), "a {}\n".repeat(5_000));
    let mut budget = crate::Budget::default();
    budget.tree_bytes = 1 << 20;
    let unchecked = |files: &[(&str, &str)]| {
        let request = request_of(&[files, &[("app.yaml", QUEUE)]].concat());
        let report = crate::validate(&request, &crate::Pack::baseline(), &budget).map_err(|it| it.to_string())?;
        Ok::<Vec<_>, String>(report.unchecked.into_iter().map(|entry| entry.file).collect())
    };
    assert_eq!(unchecked(&[("main.tf", &main), ("dns/records.tf", &large)]), Ok(vec![]));
    assert_eq!(unchecked(&[("main.tf", &main), ("a.tf", &large)]), Ok(vec!["a.tf".to_owned()]));
    assert!(unchecked(&[("main.tf", &(main + &large))]).unwrap_err().contains("tree_bytes"));

    let keys: String = (0..21_000).map(|key| format!("k{key} = 1\n")).collect();
    let request = request_of(&[("main.tf", &stack(&format!("tags = {{\n{keys}}}")))]);
    assert!(with_plan(&request, |_, _, _| ()).unwrap_err().to_string().contains("terraform_keys"));
}

#[test]
fn what_only_terraform_knows_is_unknown() {
    for expression in [
        "aws_vpc.main.id",
        r#""a-${terraform.workspace}""#,
        "uuid()",
        r#"replace("ab", "/a/", "")"#,
        "0.1 + 0.2",
        "1.00000000000000001 == 1",
        r#"can([for x in [1] : uuid().a])"#,
        r#"(true ? 1 : uuid()) == "1""#,
        r#"yamlencode({ a = "x\ny" })"#,
        r#"yamldecode("012")"#,
        r#"format("%999999999s", "a")"#,
        r#"data.aws_region.here.name == "a" ? 1 : 2"#,
        r#"merge({ a = 1 }, module.other.tags).a"#,
        "aws_subnet.all.*.id[0]",
    ] {
        assert_eq!(value_of(expression), "?", "{expression}");
    }
}

const VARIABLES: &str = indoc! {r#"
    variable "stage" { default = "dev" }
    variable "days" { default = "" }
    locals { values = { Stage = var.stage, Days = var.days } }
"#};

#[test]
fn each_tfvars_file_is_a_deployment_over_the_automatic_ones() {
    let main = stack("parameters = local.values");
    let module = [("main.tf", &*main), ("variables.tf", VARIABLES)];
    assert_eq!(calls(&module), ["app: Days=?|Stage=dev"]);

    let values = [
        ("a.auto.tfvars.json", r#"{"days": 7}"#),
        ("env/prod.tfvars", "stage = \"prod\""),
        ("backend.tfvars", "bucket = \"b\""),
    ];
    assert_eq!(calls(&[&module[..], &values].concat()), ["app with env/prod.tfvars: Days=7|Stage=prod"]);
    assert_eq!(calls(&[&module[..], &[("terraform.tfvars", "stage = ")]].concat()), ["app: Days=?|Stage=?"]);
}

#[test]
fn a_value_is_placed_where_it_was_first_written_and_a_sensitive_one_is_masked() {
    let main = stack("parameters = local.values") + &VARIABLES.replace("default = \"\"", "sensitive = true");
    let files = [("main.tf", &*main), ("terraform.tfvars", "\ndays = \"hunter2\"\n"), ("app.yaml", QUEUE)];
    let inspected = with_plan(&request_of(&files), |plan, files, found| {
        let places: Vec<_> =
            plan.calls[0].arguments.iter().map(|argument| place(files, argument.span.unwrap())).collect();
        assert_eq!(places, ["terraform.tfvars:2", "main.tf:5"]);
        assert!(found.secret_spans.iter().any(|&span| files.text(span) == "\"hunter2\""));
    });
    inspected.unwrap();
}

#[test]
fn modules_and_repetitions_are_calls_of_their_own() {
    let main = indoc! {r#"
        provider "aws" { region = "eu-west-1" }
        module "queue" {
          source   = "./modules/queue"
          for_each = toset(["b", "a"])
          settings = { stage = each.key }
        }
    "#};
    let child = indoc! {r#"
        variable "settings" { type = object({ stage = string, days = optional(number, 3) }) }
        resource "aws_cloudformation_stack" "app" {
          count         = var.settings.stage == "a" ? 1 : 0
          name          = "app-${count.index}"
          template_body = file("${path.module}/../../app.yaml")
          parameters    = { Stage = var.settings.stage, Days = var.settings.days, Gone = null }
        }
    "#};
    let files = [("main.tf", main), ("modules/queue/main.tf", child), ("app.yaml", QUEUE)];
    assert_eq!(calls(&files[..2]), ["module.queue[\"a\"].app[0]: Days=3|Stage=a"]);
    let inspected = with_plan(&request_of(&files), |plan, _, _| {
        let call = &plan.calls[0];
        assert_eq!((call.region, call.stack_name, call.is_partial), (Some("eu-west-1"), Some("app-0"), false));
        assert_eq!(call.capabilities, Some(Vec::new()));
    });
    inspected.unwrap();
}

#[test]
fn a_template_keeps_the_lines_that_it_was_written_on() {
    let resource =
        |body: &str| format!("resource \"aws_cloudformation_stack\" \"a\" {{\n  template_body = {body}\n}}\n");
    let keys = ["Resources", "Q", "Type"];
    let expected = |place: &str| ("{Q:{Name:null,Type:a}}".to_owned(), place.to_owned());
    let object = "({\n Resources = { Q = {\n Name = \"${uuid()}-x\"\n Type = \"a\" } } })";
    for (body, place) in [
        ("<<-X\n    Resources:\n      Q:\n        Name: !Sub ${uuid()}\n        Type: ${\"a\"}\n  X", "main.tf:6"),
        ("<<X\n{\"Resources\": {\"Q\": {\n\"Name\": ${uuid()}, \"Type\": \"a\"}}}\nX", "main.tf:4"),
        (&format!("jsonencode{object}"), "main.tf:5"),
        (&format!("yamlencode{object}"), "main.tf:5"),
    ] {
        for main in [resource(body), resource(body).replace('\n', "\r\n")] {
            assert_eq!(template(&[("main.tf", &main)], &keys), expected(place), "{main}");
        }
    }
    let file = "Resources:\n%{ for q in queues ~}\n  ${q}:\n    Name: ${name}\n    Type: a\n%{ endfor ~}\n";
    let filled = r#"templatefile("q.yaml", { queues = ["Q"], name = uuid() })"#;
    assert_eq!(template(&[("main.tf", &resource(filled)), ("q.yaml", file)], &keys), expected("q.yaml:5"));

    let uploaded = formatdoc! {r#"
        resource "aws_s3_object" "body" {{
          key     = "v1/stack.yaml"
          content = {filled}
        }}
        resource "aws_cloudformation_stack_set" "a" {{
          template_url = "https://${{aws_s3_bucket.b.id}}.s3.amazonaws.com/${{aws_s3_object.body.id}}"
        }}
    "#};
    assert_eq!(template(&[("main.tf", &uploaded), ("q.yaml", file)], &keys), expected("q.yaml:5"));

    let unknown = resource(r#"templatefile("q.yaml", { queues = module.a.queues, name = "" })"#);
    assert_eq!(remarks(&[("main.tf", &unknown), ("q.yaml", file)]), ["unchecked main.tf:1", "unchecked q.yaml:2"]);
}

#[test]
fn variables_of_sub_are_one_error_a_line_and_then_taken_as_mended() {
    let main = indoc! {r#"
        resource "aws_cloudformation_stack" "a" {
          template_body = <<X
        Resources:
          Q:
            A: ${AWS::Region}-${Q.Arn}-${!Literal}
            B: ${stranger}
        X
        }
    "#};
    let files = [("main.tf", main)];
    assert_eq!(remarks(&files), ["terraform-unescaped-variable main.tf:5", "terraform-unescaped-variable main.tf:6"]);
    assert_eq!(template(&files, &["Resources", "Q"]).0, "{Q:{A:${AWS::Region}-${Q.Arn}-${!Literal},B:null}}");
}

#[test]
fn a_list_is_reported_even_if_its_members_are_unknown() {
    let main = stack("parameters = {\n A = var.zones\n B = split(\",\", uuid())\n C = {}\n D = one(var.zones)\n }")
        + "variable \"zones\" { type = list(string) }\n";
    let expected = [4, 5, 6].map(|line| format!("terraform-list-as-parameter main.tf:{line}"));
    assert_eq!(remarks(&[("main.tf", &main), ("app.yaml", QUEUE)]), expected);
}

#[test]
fn a_list_for_a_secret_is_reported_without_its_members() {
    let main = stack("parameters = { Stage = [\"hunter2\"] }");
    let request = request_of(&[("main.tf", &main), ("app.yaml", &QUEUE.replacen("String", "String, NoEcho: true", 1))]);
    let report = crate::validate(&request, &crate::Pack::baseline(), &crate::Budget::default()).unwrap();
    assert!(!report.valid && !format!("{report:?}").contains("hunter2"), "{report:?}");
}

#[test]
fn a_body_must_fit_in_the_call_to_cloudformation() {
    let (main, padding) = (stack(""), " ".repeat(60_000));
    assert_eq!(
        remarks(&[("main.tf", &main), ("app.yaml", &format!("{QUEUE}#{padding}"))]),
        ["template-quota main.tf:2"]
    );
    assert!(remarks(&[("main.tf", &main), ("app.yaml", &format!("{{{padding}}}"))]).is_empty());
}

#[test]
fn circles_growth_and_depth_end_in_unknowns() {
    let chain = |first: &str, step: &dyn Fn(usize) -> String, length: usize| {
        let locals: String = (1..=length).map(|n| format!("a{n} = {}\n", step(n - 1))).collect();
        format!(
            "locals {{\na0 = {first}\n{locals}}}\n{}",
            stack(&format!("parameters = {{ A = jsonencode(local.a{length}) != \"\" }}"))
        )
    };
    let growing = [
        chain("local.a3", &|n| format!("local.a{n}"), 3),
        chain("1", &|n| format!("local.a{n} + 1"), 1000),
        chain("\"x\"", &|n| format!("\"${{local.a{n}}}${{local.a{n}}}\""), 60),
        chain("1", &|n| format!("[local.a{n}, local.a{n}]"), 90),
        chain("\"xx\"", &|n| format!("replace(local.a{n}, \"x\", local.a{n})"), 20),
    ];
    let deep =
        [format!("{}1{}", "[".repeat(5000), "]".repeat(5000)), format!("1{}", " + 1".repeat(5000)), "!".repeat(5000)];
    let run = move || {
        for main in growing {
            assert!(calls(&[("main.tf", &main)]).iter().all(|call| !call.ends_with("true")), "{main}");
        }
        for expression in deep {
            assert_eq!(remarks(&[("main.tf", &stack(&format!("name = {expression}")))]), ["unchecked main.tf:3"]);
        }
    };
    std::thread::Builder::new().stack_size(8 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn a_plan_gives_the_stacks_that_it_makes_or_keeps() {
    let plan = r#"{"format_version": "1.2", "resource_changes": [
        {"address": "aws_cloudformation_stack.gone", "type": "aws_cloudformation_stack", "change": {"after": null}},
        {"address": "aws_cloudformation_stack.app", "type": "aws_cloudformation_stack", "change": {
          "after": {"template_body": "Resources:\n  Q: {Type: \"a\"}\n", "parameters": {"A": "1", "C": "****"}},
          "after_unknown": {"parameters": {"B": true}}}}]}"#;
    assert_eq!(calls(&[("plan.json", plan)]), ["app: A=1|B=?|C=?"]);
    assert_eq!(
        template(&[("plan.json", plan)], &["Resources", "Q", "Type"]),
        ("{Q:{Type:a}}".into(), "plan.json:4".into())
    );
}

#[test]
fn a_macro_call_is_seen_in_whichever_file_writes_it() {
    crate::testing::check(
        r#"
        === main.tf
        resource "aws_cloudformation_stack" "jobs" {
          name          = "jobs"
          capabilities  = ["CAPABILITY_AUTO_EXPAND"]
          template_body = jsonencode({ Resources = { Jobs = { Type = "AWS::SQS::Queue", Properties = local.shared } } })
        }
        === locals.tf
        locals {
          shared = { DelaySeconds = 5, "Fn::Transform" = { Name = "Defaults" } }
        }"#,
    );
}
