"""The real boto3 against `POST /`."""

import json
from typing import Any

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import ClientError
from mypy_boto3_cloudformation import CloudFormationClient

from service import TOKEN
from templates import HOSTILE, MISSPELT, VALID

TEMPLATE = """\
AWSTemplateFormatVersion: "2010-09-09"
Description: Jobs & <more>
Transform: AWS::LanguageExtensions
Metadata:
  Owner: orders
Parameters:
  Stage:
    Type: String
    Description: Where it runs
    Default: dev
    AllowedValues: [dev, prod]
  Password:
    Type: String
    NoEcho: true
    Default: hunter2-hunter2
Resources:
  Jobs:
    Type: AWS::SQS::Queue
  Worker:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}
"""


@pytest.fixture(autouse=True)
def _no_real_account(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_CONFIG_FILE", "/dev/null")
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", "/dev/null")
    monkeypatch.delenv("AWS_PROFILE", raising=False)


def connect(url: str, region: str = "us-east-1", token: str | None = None) -> CloudFormationClient:
    session = boto3.Session("dummy", "dummy", token, region)
    return session.client("cloudformation", endpoint_url=url, config=Config(retries={"total_max_attempts": 1}))


def refusal(url: str, operation: str, **arguments: object) -> str:
    with pytest.raises(ClientError) as raised:
        getattr(connect(url), operation)(**arguments)
    assert raised.value.response["ResponseMetadata"]["HTTPStatusCode"] == 400
    assert raised.value.response["Error"]["Code"] == "ValidationError"
    return raised.value.response["Error"]["Message"]


def test_validate_template_gives_parameters_and_capabilities(url: str) -> None:
    answer: dict[str, Any] = dict(connect(url).validate_template(TemplateBody=TEMPLATE))
    assert answer.pop("ResponseMetadata")["RequestId"]
    assert answer == {
        "Description": "Jobs & <more>",
        "Parameters": [
            {"ParameterKey": "Stage", "DefaultValue": "dev", "NoEcho": False, "Description": "Where it runs"},
            {"ParameterKey": "Password", "DefaultValue": "****", "NoEcho": True},
        ],
        "Capabilities": ["CAPABILITY_AUTO_EXPAND", "CAPABILITY_IAM"],
        "CapabilitiesReason": "The following resource(s) require capabilities: [AWS::IAM::Role]",
        "DeclaredTransforms": ["AWS::LanguageExtensions"],
    }


def test_get_template_summary_adds_types_and_constraints(url: str) -> None:
    summary = connect(url).get_template_summary(TemplateBody=TEMPLATE)
    assert summary["Parameters"][0]["ParameterType"] == "String"
    assert summary["Parameters"][0]["ParameterConstraints"] == {"AllowedValues": ["dev", "prod"]}
    assert summary["ResourceTypes"] == ["AWS::IAM::Role", "AWS::SQS::Queue"]
    assert summary["ResourceIdentifierSummaries"][0] == {
        "ResourceType": "AWS::IAM::Role",
        "LogicalResourceIds": ["Worker"],
        "ResourceIdentifiers": ["RoleName"],
    }
    assert summary["Version"] == "2010-09-09"
    assert json.loads(summary["Metadata"]) == {"Owner": "orders"}
    assert "hunter2" not in str(summary)


@pytest.mark.parametrize("operation", ["validate_template", "get_template_summary"])
def test_an_error_has_cloudformations_text_and_our_line(url: str, operation: str) -> None:
    message = refusal(url, operation, TemplateBody=VALID + "      QueueName: !Ref Missing\n")
    assert message.startswith("Template format error: Unresolved resource dependencies [Missing] in the Resources")
    assert "line 6, column " in message


def test_what_aws_finds_only_on_deployment_is_an_error_too(url: str) -> None:
    message = refusal(url, "validate_template", TemplateBody=MISSPELT)
    assert "line 5, column 7" in message
    assert "DelaySeconds" in message


def test_the_clients_region_is_the_one_judged(url: str) -> None:
    template = VALID.replace("5", "!FindInMap [Delays, !Ref AWS::Region, Seconds]")
    template += "Mappings:\n  Delays:\n    eu-west-1: {Seconds: 5}\n"
    assert connect(url, "eu-west-1").validate_template(TemplateBody=template)["Parameters"] == []
    assert "us-east-1" in refusal(url, "validate_template", TemplateBody=template)


def test_unknown_types_can_be_warnings(url: str) -> None:
    template = "Resources:\n  Jobs:\n    Type: AWS::SQS::Cue\n"
    assert "Unrecognized resource types: [AWS::SQS::Cue]" in refusal(url, "get_template_summary", TemplateBody=template)
    summary = connect(url).get_template_summary(
        TemplateBody=template, TemplateSummaryConfig={"TreatUnrecognizedResourceTypesAsWarnings": True}
    )
    assert summary["Warnings"] == {"UnrecognizedResourceTypes": ["AWS::SQS::Cue"]}


@pytest.mark.parametrize(
    ("operation", "argument"),
    [
        ("validate_template", "TemplateURL"),
        ("get_template_summary", "TemplateURL"),
        ("get_template_summary", "StackName"),
        ("get_template_summary", "StackSetName"),
    ],
)
def test_what_needs_an_account_is_refused_by_name(url: str, operation: str, argument: str) -> None:
    assert argument in refusal(url, operation, **{argument: "orders"})


def test_other_actions_are_refused(url: str) -> None:
    with pytest.raises(ClientError, match=r"\(InvalidAction\).*CreateStack"):
        connect(url).create_stack(StackName="orders", TemplateBody=VALID)


def test_markup_in_a_template_stays_text(url: str) -> None:
    message = refusal(url, "validate_template", TemplateBody=HOSTILE)
    assert "</Message> ]]> &amp;" in message
    assert "\x1b" not in message
    assert "\n::error" not in message


def test_the_session_token_carries_the_services_token(guarded_url: str) -> None:
    assert connect(guarded_url, token=TOKEN).validate_template(TemplateBody=VALID)["Parameters"] == []
    for token in (None, "wrong"):
        with pytest.raises(ClientError, match=r"\(InvalidClientTokenId\).*AWS_SESSION_TOKEN"):
            connect(guarded_url, token=token).validate_template(TemplateBody=VALID)
