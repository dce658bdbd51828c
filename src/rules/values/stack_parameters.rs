//! What a parent may pass to a nested stack, whatever the child declares.

use crate::registry::Shape;
use crate::report::rule;
use crate::rules::check;
use crate::template::rewrite;

rule!(LIST_AS_STACK_PARAMETER {
    id: "list-as-stack-parameter",
    category: Types,
    summary: "A nested stack is given a list or a map as a parameter.",
    explanation: "Parameter values travel as strings, even when the child declares a list.",
    cure: "Join the list with commas, and declare the child's parameter as `CommaDelimitedList`.",
    aws_errors: &["Value of property Parameters must be an object with String (or simple type) properties"],
    example: r#"
          Parameters:
            Zones: {Type: CommaDelimitedList}
          Resources:
            Network:
              Type: AWS::CloudFormation::Stack
              Properties:
                TemplateURL: https://example.s3.amazonaws.com/network.yaml
                Parameters:
        -         Zones: !Ref Zones
        +         Zones: !Join [",", !Ref Zones]
    "#,
});

check!(Resource, ["AWS::CloudFormation::Stack"], [LIST_AS_STACK_PARAMETER], |cx, stack| {
    let maps = stack.at("Parameters").into_iter().filter(|parameters| parameters.members().is_some());
    for value in
        maps.flat_map(|parameters| parameters.at("*")).filter(|value| matches!(value.shape(), Shape::List | Shape::Map))
    {
        let message = format!(
            "{} is {}, but a nested stack's parameters are strings",
            cx.subject(value),
            value.shape().describe()
        );
        let mut finding = cx.report_use(&LIST_AS_STACK_PARAMETER, value, message);
        if value.shape() == Shape::List {
            let help =
                format!("Join it with `Fn::Join` and declare `{}` as `CommaDelimitedList` in the child.", value.name);
            finding.help(help).fix(rewrite::join(cx.files(), value.span).map(|patch| patch.safe()));
        } else {
            finding.help("Pass each part as a parameter of its own. A function is the only key of its map.");
        }
    }
});
