"""Throughput on one core and on all, and the 99th percentile at half of that capacity."""

import asyncio
import json
import os
import statistics
import time

import bodies
from overload import offer
from replica import Body, Replica, arguments, send

MOST_SLOWDOWN = 5


def heavy() -> Body:
    """Ten templates in one request, so that the service's work and not this script's is what is measured."""
    return bodies.envelope(
        {f"{n}.json": json.loads(bodies.ordinary(n).content)["files"]["app.json"] for n in range(10)}
    )


async def latencies(port: int, body: Body, clients: int, seconds: float) -> list[float]:
    until = time.monotonic() + seconds

    async def client() -> list[float]:
        times = []
        while time.monotonic() < until:
            answer = await send(port, "/v1/validate", body)
            times += [answer.seconds] if answer.status == 200 else []
        return times

    return [seconds for times in await asyncio.gather(*(client() for _ in range(clients))) for seconds in times]


def capacity(binary: str, cores: set[int], seconds: float) -> float:
    every_core = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    with Replica(binary) as replica:
        os.sched_setaffinity(0, every_core)
        return len(asyncio.run(latencies(replica.port, heavy(), 2 * len(cores), seconds))) / seconds


async def slowdown(port: int, rate: float, seconds: float) -> float:
    unloaded = statistics.median(await latencies(port, heavy(), 1, seconds / 5))
    answers = await asyncio.gather(*await offer(port, [heavy()], rate, seconds))
    times = [answer.seconds if answer.status == 200 else float("inf") for answer in answers]
    p99 = statistics.quantiles(times, n=100)[-1]
    print(f"unloaded: {unloaded * 1e3:.1f} ms; p99 at {rate:.0f} requests/s: {p99 * 1e3:.1f} ms")
    return p99 / unloaded


def main() -> int:
    binary, seconds = arguments(__doc__, 10, "how long each load lasts")
    cores = os.sched_getaffinity(0)
    on_one, on_all = capacity(binary, {max(cores)}, seconds), capacity(binary, cores, seconds)
    print(f"1 core: {on_one:.0f} requests/s; {len(cores)} cores, shared with this script: {on_all:.0f} requests/s")
    with Replica(binary) as replica:
        return int(asyncio.run(slowdown(replica.port, on_all / 2, seconds)) > MOST_SLOWDOWN)


if __name__ == "__main__":
    raise SystemExit(main())
