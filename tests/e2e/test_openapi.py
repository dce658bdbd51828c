"""Schemathesis against the service's own OpenAPI document."""

import subprocess
import sys
from pathlib import Path

SETTINGS = Path(__file__).with_name("schemathesis.toml")


def test_the_service_keeps_to_its_document(url: str, tmp_path: Path) -> None:
    schemathesis = Path(sys.executable).with_name("schemathesis")
    subprocess.run([schemathesis, "--config-file", SETTINGS, "run", f"{url}/openapi.json"], cwd=tmp_path, check=True)
