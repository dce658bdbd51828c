"""Schemathesis against the service's own OpenAPI document."""

import subprocess
import sys
from pathlib import Path

import pytest

SCHEMATHESIS = Path(sys.executable).with_name("schemathesis")
SETTINGS = Path(__file__).with_name("schemathesis.toml")


# No token is sent, so the guarded service shows whether its refusals are documented.
@pytest.mark.parametrize("service", ["url", "guarded_url"])
def test_the_service_keeps_to_its_document(service: str, request: pytest.FixtureRequest, tmp_path: Path) -> None:
    document = f"{request.getfixturevalue(service)}/openapi.json"
    assert subprocess.call([SCHEMATHESIS, "--config-file", SETTINGS, "run", document], cwd=tmp_path) == 0
