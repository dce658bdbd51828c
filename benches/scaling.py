"""Time at ten times the usual size of each thing that a request can have many of, and the time to start."""

import asyncio
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bodies
from bodies import envelope, queue
from replica import Body, Replica, arguments, send

MOST_GROWTH = 15
REGIONS = [
    *(f"us-{side}-{n}" for side in ("east", "west") for n in (1, 2)),
    *(f"eu-{side}-{n}" for side in ("west", "central", "south") for n in (1, 2)),
    *(f"ap-{side}-{n}" for side in ("south", "northeast", "east") for n in (1, 2)),
    *(f"ap-southeast-{n}" for n in range(1, 8)),
    *("eu-west-3", "eu-north-1", "ap-northeast-3", "ca-central-1", "ca-west-1", "sa-east-1", "af-south-1"),
]


def queues(count: int = 20) -> dict[str, Any]:
    """One queue takes a parameter; the others are the same in every deployment."""
    fixed = {f"Queue{n}": queue(VisibilityTimeout=n, Tags=[{"Key": "team", "Value": "data"}]) for n in range(count)}
    return {
        "Parameters": {"Delay": {"Type": "Number"}},
        "Resources": fixed | {"Jobs": queue(DelaySeconds={"Ref": "Delay"})},
    }


def files(count: int) -> Body:
    return envelope({f"{n}.json": json.dumps(queues()) for n in range(count)})


def parameter_sets(count: int) -> Body:
    return envelope(
        {"app.json": json.dumps(queues())}, parameter_sets=[{"parameters": {"Delay": n}} for n in range(count)]
    )


def regions(count: int) -> Body:
    return envelope({"app.json": json.dumps(queues())}, regions=REGIONS[:count])


def nested_calls(count: int) -> Body:
    def call(delay: int) -> dict[str, Any]:
        return {
            "Type": "AWS::CloudFormation::Stack",
            "Properties": {"TemplateURL": "child.json", "Parameters": {"Delay": delay}},
        }

    root = {"Resources": {f"Child{n}": call(n) for n in range(count)}}
    return envelope({"root.json": json.dumps(root), "child.json": json.dumps(queues(100))})


def keys_feeding_conditions(count: int) -> Body:
    """A parameter with this many allowed values, each a key of a mapping that twenty conditions read."""
    names = [f"size{n}" for n in range(count)]
    tier = {"Fn::FindInMap": ["Sizes", {"Ref": "Size"}, "Tier"]}
    return bodies.template(
        Parameters={"Size": {"Type": "String", "AllowedValues": names}},
        Mappings={"Sizes": {name: {"Tier": n % 20} for n, name in enumerate(names)}},
        Conditions={f"Is{n}": {"Fn::Equals": [tier, n]} for n in range(20)},
        Resources={f"Queue{n}": queue(DelaySeconds=tier) | {"Condition": f"Is{n}"} for n in range(20)},
    )


async def fastest(port: int, body: Body, seconds: float) -> float:
    until, times = time.monotonic() + seconds, []
    while time.monotonic() < until:
        answer = await send(port, "/v1/validate", body)
        if answer.status != 200 or not answer.json()["valid"]:
            raise SystemExit(f"not judged valid: {answer.body[:300]!r}")
        times.append(answer.seconds)
    return min(times)


def median_milliseconds(action: Callable[[], object]) -> float:
    def once() -> float:
        started = time.monotonic()
        action()
        return time.monotonic() - started

    return 1e3 * statistics.median(once() for _ in range(21))


def print_start_times(binary: str) -> None:
    def serve() -> None:
        with Replica(binary):
            pass

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "app.json")
        path.write_text(json.loads(bodies.ordinary().content)["files"]["app.json"])
        cold = median_milliseconds(lambda: subprocess.run([binary, "check", path], capture_output=True, check=False))
    print(f"`check` of one template from a cold start: {cold:.1f} ms")
    print(f"`serve` until /readyz answers, polled every 10 ms: {median_milliseconds(serve):.1f} ms")


def main() -> int:
    binary, seconds = arguments(__doc__, 1, "how long each size is tried")
    shapes = [(files, 20), (parameter_sets, 20), (regions, 3), (nested_calls, 20), (keys_feeding_conditions, 20)]
    worst = 0.0
    with Replica(binary) as replica:
        for shape, usual in shapes:
            small, large = (asyncio.run(fastest(replica.port, shape(n), seconds)) for n in (usual, 10 * usual))
            print(f"{shape.__name__}: {usual} in {small * 1e3:.1f} ms, {10 * usual} in {large * 1e3:.1f} ms")
            worst = max(worst, large / small)
    print(f"at worst {worst:.1f} times the time for 10 times the size")
    print_start_times(binary)
    return int(worst > MOST_GROWTH)


if __name__ == "__main__":
    raise SystemExit(main())
