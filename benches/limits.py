"""Tries each limit just below and far above, each time on a fresh service and under caps on memory and time."""

import asyncio
from collections.abc import Callable

import bodies
from bodies import MIB
from replica import TARGET_MEGABYTES, Answer, Body, Replica, arguments, send

# The limit, the request that strains it, and that request's size just below the limit and far above it.
CASES: list[tuple[str, Callable[[int], Body], int, int]] = [
    ("body_bytes", bodies.large_body, 32, 200),
    ("body_bytes", bodies.gzipped_body, 32, 200),
    ("body_bytes", bodies.zipped_files, 32, 500),
    ("archive_bytes", bodies.tar_with_disk_image, 255, 20_000),
    ("inline_bytes", bodies.large_inventory, 2 * MIB - 100, 30 * MIB),
    ("file_bytes", bodies.large_file, 10 * MIB, 31 * MIB),
    ("files", bodies.many_files, 5_000, 400_000),
    ("nesting", bodies.deep_json, 198, 4_000_000),
    ("nesting", bodies.deep_yaml, 197, 4_000_000),
    ("nesting", bodies.deep_terraform, 50, 4_000_000),
    ("tree_bytes", bodies.dense_values, 1_000_000, 16_000_000),
    ("parameter_sets", bodies.many_sets, 200, 50_000),
    ("alias_nodes", bodies.aliases, 5, 30),
    ("expanded_nodes", bodies.loops, 30, 1_000),
    ("nested_calls", bodies.nested_stacks, 13, 400),
    ("evaluation_bytes", bodies.growing_string, 6, 60),
    ("findings", bodies.many_mistakes, 1_000, 50_000),
    ("deadline_seconds", bodies.backtracking_patterns, 200, 60_000),
]


def is_bounded(answer: Answer, limit: str) -> bool:
    """A refusal names the limit. A budget may give a report instead, but never one that passes in silence."""
    if answer.status != 200:
        return answer.status in (413, 503) and f"`{limit}`" in answer.json()["detail"]
    report = answer.json()
    return (bool(report["unchecked"]) or not report["valid"]) and len(report["findings"]) <= 1_000


def main() -> int:
    binary, seconds = arguments(__doc__, 12, "the cap on each request's time")
    failures = 0
    for limit, make, below, above in CASES:
        for side, size in [("below", below), ("above", above)]:
            body = make(size)
            with Replica(binary) as replica:
                answer = asyncio.run(send(replica.port, "/v1/validate", body, seconds))
                peak = replica.megabytes("VmHWM")
            is_right = answer.status == 200 if side == "below" else is_bounded(answer, limit)
            holds = is_right and peak < TARGET_MEGABYTES
            failures += not holds
            case = f"{make.__name__}({size})"
            print(
                f"{limit:17}{side:6}{case:31}{answer.outcome():36}{answer.seconds * 1e3:6.0f} ms{peak:5.0f} MB"
                + ("" if holds else "  FAILED")
            )
    print(f"limits: {2 * len(CASES) - failures} of {2 * len(CASES)} hold")
    return int(failures > 0)


if __name__ == "__main__":
    raise SystemExit(main())
