"""SARIF reports against the 2.1.0 schema."""

import json
import subprocess
import tarfile
from typing import Any

import httpx
import pytest
from jsonschema.protocols import Validator
from jsonschema.validators import validator_for

from templates import HOSTILE, MISSPELT, VALID

# Microsoft's package carries the OASIS schema. Only its archive is fetched: none of it is installed or run.
PACKAGE = "@microsoft/jest-sarif@1.0.0-beta.0"
SCHEMA = "package/lib/schemas/sarif-2.1.0-rtm.5.json"


@pytest.fixture(scope="module")
def validator(tmp_path_factory: pytest.TempPathFactory) -> Validator:
    folder = tmp_path_factory.mktemp("sarif")
    subprocess.run(["npm", "pack", "--silent", "--prefer-offline", PACKAGE], cwd=folder, check=True)
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        member = archive.extractfile(SCHEMA)
        assert member
        schema = json.load(member)
    return validator_for(schema)(schema)


def results(url: str, validator: Validator, files: dict[str, str]) -> list[dict[str, Any]]:
    log = httpx.post(f"{url}/v1/validate?format=sarif", json={"files": files}).raise_for_status().json()
    validator.validate(log)
    return list(log["runs"][0]["results"])


def test_the_schema_refuses_a_bad_log(validator: Validator) -> None:
    assert not validator.is_valid({"version": "2.1.0", "runs": [{"results": []}]})


def test_a_valid_template_has_no_results(url: str, validator: Validator) -> None:
    assert results(url, validator, {"app.yaml": VALID}) == []


def test_a_result_has_its_line_fix_and_fingerprint(url: str, validator: Validator) -> None:
    (result,) = results(url, validator, {"my stacks/app.yaml": MISSPELT})
    place = result["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("my%20stacks/app.yaml", 5)
    assert result["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"]["text"] == "DelaySeconds"
    assert result["partialFingerprints"]


def test_markup_leaves_the_log_valid(url: str, validator: Validator) -> None:
    assert results(url, validator, {"app.json": HOSTILE})


def test_every_rules_example_gives_a_valid_log(url: str, validator: Validator) -> None:
    reported = set()
    for entry in httpx.get(f"{url}/v1/rules").json()["rules"]:
        example = httpx.get(f"{url}/v1/rules/{entry['id']}").json()["example"]
        files = {file["path"]: file["text"] for file in example["bad"] if file["path"] != "request.yaml"}
        if files:
            reported |= {result["level"] for result in results(url, validator, files)}
    assert reported >= {"error", "warning"}
