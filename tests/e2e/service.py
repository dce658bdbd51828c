"""The built binary, serving on a free loopback port."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug" / "stackvet"

TOKEN = "a-token-for-these-tests-only"
SLACK_SECRET = "a-signing-secret-for-these-tests"


@contextmanager
def serve(**environment: str) -> Iterator[str]:
    """Yields the service's address once it listens, and stops it afterwards."""
    command = [str(BINARY), "serve", "--listen", "127.0.0.1:0", "--drain-seconds", "0"]
    with tempfile.NamedTemporaryFile() as sink, subprocess.Popen(command, env=environment, stderr=sink) as process:
        log = Path(sink.name)
        try:
            while not (listening := re.search(r'"address":"(.+?)"', log.read_text())):
                assert process.poll() is None, log.read_text()
                time.sleep(0.05)
            yield f"http://{listening[1]}"
        finally:
            process.terminate()
        assert TOKEN not in log.read_text()
        assert SLACK_SECRET not in log.read_text()
