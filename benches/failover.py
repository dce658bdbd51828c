"""Loads two replicas behind nginx while one is restarted by SIGTERM and then the other is killed."""

import asyncio
import contextlib
import itertools
import signal
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import bodies
from replica import LOOPBACK, Replica, arguments, await_ready, free_port, send

CLIENTS = 8

NGINX_CONFIG = """
daemon off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    client_body_buffer_size 1m;
    upstream stackvet {{
        server {host}:{first} max_fails=0;
        server {host}:{second} max_fails=0;
        keepalive 16;
    }}
    server {{
        listen {host}:{port};
        location / {{
            proxy_pass http://stackvet;
            proxy_http_version 1.1;
            proxy_set_header Connection "";
            proxy_next_upstream error timeout non_idempotent;
            add_header X-Replica $upstream_addr always;
        }}
    }}
}}
"""


@contextlib.contextmanager
def nginx(first: Replica, second: Replica) -> Iterator[int]:
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        config = NGINX_CONFIG.format(host=LOOPBACK, port=port, first=first.port, second=second.port)
        Path(folder, "nginx.conf").write_text(config)
        with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as process:
            try:
                await_ready(port, process)
                yield port
            finally:
                process.terminate()


def disturb(first: Replica, second: Replica, seconds: float) -> int:
    """Gives the exit code of the replica that was sent SIGTERM."""
    time.sleep(seconds / 4)
    exit_code = first.stop(signal.SIGTERM)
    first.start()
    time.sleep(seconds / 4)
    second.stop(signal.SIGKILL)
    time.sleep(seconds / 4)
    second.start()
    time.sleep(seconds / 4)
    return exit_code


async def run(port: int, first: Replica, second: Replica, seconds: float) -> bool:
    requests = [bodies.ordinary(variant) for variant in range(10)]
    expected = [(await send(first.port, "/v1/validate", body)).body for body in requests]
    disturbance = asyncio.create_task(asyncio.to_thread(disturb, first, second, seconds))
    tally: Counter[str] = Counter()
    served: Counter[str] = Counter()

    async def client() -> None:
        for body, report in itertools.cycle(zip(requests, expected, strict=True)):
            if disturbance.done():
                return
            answer = await send(port, "/v1/validate", body)
            *failed_at, served_by = (answer.header("x-replica") or "nobody").split(", ")
            served[served_by] += 1
            tally["retried"] += bool(failed_at)
            tally["failed"] += answer.status != 200
            tally["different"] += answer.status == 200 and answer.body != report

    await asyncio.gather(*(client() for _ in range(CLIENTS)))
    exit_code = disturbance.result()
    print(f"served by each replica: {sorted(served.values())}; passed on by nginx: {tally['retried']}")
    print(f"exit code after SIGTERM: {exit_code}")
    print(f"failover: {served.total()} requests, {tally['failed']} failed, {tally['different']} with a different body")
    return len(served) == 2 and exit_code == tally["failed"] == tally["different"] == 0


def main() -> int:
    binary, seconds = arguments(__doc__, 40, "how long the load lasts, restarts aside")
    with Replica(binary) as first, Replica(binary) as second, nginx(first, second) as port:
        return int(not asyncio.run(run(port, first, second, seconds)))


if __name__ == "__main__":
    raise SystemExit(main())
