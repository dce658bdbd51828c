"""The slash command, signed by Slack's own SDK."""

import html
import json
import time
from urllib.parse import urlencode

import httpx
import pytest
from slack_sdk.models.blocks import Block
from slack_sdk.signature import SignatureVerifier

from service import SLACK_SECRET
from templates import HOSTILE, MISSPELT, VALID


def send(url: str, text: str, secret: str = SLACK_SECRET, age: int = 0, appended: str = "") -> httpx.Response:
    body = urlencode({"command": "/stackvet", "text": html.escape(text, quote=False), "user_id": "U1"})
    timestamp = str(int(time.time()) - age)
    headers = {
        "Content-Type": "application/x-www-form-urlencoded",
        "X-Slack-Request-Timestamp": timestamp,
        "X-Slack-Signature": SignatureVerifier(secret).generate_signature(timestamp=timestamp, body=body) or "",
    }
    return httpx.post(f"{url}/v1/slack", content=body + appended, headers=headers)


def reply(url: str, text: str) -> str:
    """The whole answer as text, once the SDK has found its blocks within Slack's limits."""
    message = send(url, text).raise_for_status().json()
    assert message["response_type"] == "ephemeral"
    blocks = Block.parse_all(message.get("blocks"))
    assert len(blocks) <= 50
    for block in blocks:
        block.validate_json()
    return json.dumps(message, ensure_ascii=False)


def test_it_is_off_without_a_secret(url: str) -> None:
    assert send(url, VALID).status_code == 404
    assert send(url, VALID, secret="x").status_code == 404


@pytest.mark.parametrize(
    ("secret", "age", "appended"),
    [("another secret", 0, ""), (SLACK_SECRET, 400, ""), (SLACK_SECRET, -400, ""), (SLACK_SECRET, 0, "&text=more")],
    ids=["wrong secret", "replayed", "from the future", "altered"],
)
def test_a_bad_signature_is_refused(guarded_url: str, secret: str, age: int, appended: str) -> None:
    assert send(guarded_url, VALID, secret, age, appended).status_code == 401


def test_only_slacks_certificate_probe_needs_no_signature(guarded_url: str) -> None:
    assert httpx.post(f"{guarded_url}/v1/slack", data={"text": VALID}).status_code == 401
    probe = httpx.post(f"{guarded_url}/v1/slack", data={"ssl_check": "1", "text": MISSPELT})
    assert (probe.status_code, probe.json()) == (200, {})


def test_a_pasted_template_is_validated(guarded_url: str) -> None:
    pasted = "why does this fail? ```yaml\n" + MISSPELT.replace("  ", "\N{NO-BREAK SPACE} ") + "```"
    assert reply(guarded_url, pasted) == reply(guarded_url, MISSPELT)
    assert "DelaySeconds" in reply(guarded_url, pasted)


def test_a_pasted_error_is_explained(guarded_url: str) -> None:
    error = "An error occurred (ValidationError): Circular dependency between resources: [Jobs, Worker]"
    assert "circular" in reply(guarded_url, error).lower()
    assert "DependsOn" in reply(guarded_url, error)


def test_no_text_gets_the_usage(guarded_url: str) -> None:
    assert "paste a CloudFormation template" in reply(guarded_url, "")


def test_nobody_is_pinged(guarded_url: str) -> None:
    answer = reply(guarded_url, HOSTILE)
    assert "&lt;!channel&gt;" in answer
    assert "<!channel>" not in answer


def test_many_findings_stay_within_slacks_limits(guarded_url: str) -> None:
    resources = "".join(f"  Q{n}: {{Type: AWS::SQS::Queue, Properties: {{DelaySecond: 5}}}}\n" for n in range(200))
    assert "180 of 200 findings not shown" in reply(guarded_url, f"Resources:\n{resources}")
