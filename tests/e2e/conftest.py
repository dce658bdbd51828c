import hashlib
from collections.abc import Iterator

import pytest

from service import SLACK_SECRET, TOKEN, serve


@pytest.fixture(scope="session")
def url() -> Iterator[str]:
    """A service with the defaults."""
    with serve() as address:
        yield address


@pytest.fixture(scope="session")
def guarded_url() -> Iterator[str]:
    """A service that asks for TOKEN, and has the Slack command on."""
    with serve(
        STACKVET_TOKENS=f"[{{name: tests, sha256: '{hashlib.sha256(TOKEN.encode()).hexdigest()}'}}]",
        STACKVET_SLACK_SIGNING_SECRET=SLACK_SECRET,
    ) as address:
        yield address
