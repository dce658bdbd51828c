"""CPU time on a folder of templates, beside cloudformation-validate and cfn-lint, which must be installed."""

import argparse
import asyncio
import importlib
import os
import resource
import statistics
import subprocess
from pathlib import Path

from bodies import envelope, templates_under
from replica import MEMORY_CAP, Replica, send

ROUNDS = 20


def ours(binary: str, templates: dict[Path, str]) -> tuple[float, float]:
    """The warm service's whole CPU time for one request a template, HTTP included, and its peak in MB."""

    def cpu_seconds(replica: Replica) -> float:
        fields = Path(f"/proc/{replica.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    async def send_all(port: int, rounds: int) -> None:
        for body in [envelope({path.name: text}) for path, text in templates.items()] * rounds:
            await send(port, "/v1/validate", body)

    with Replica(binary) as replica:
        asyncio.run(send_all(replica.port, 1))
        before = cpu_seconds(replica)
        asyncio.run(send_all(replica.port, ROUNDS))
        return (cpu_seconds(replica) - before) / ROUNDS, replica.megabytes("VmHWM")


def cloudformation_validate(templates: dict[Path, str]) -> float:
    """Its own timer around its core alone."""
    peer = importlib.import_module("cloudformation_validate")
    engine = peer.CompositeEngine()

    def one_round() -> float:
        reports = (engine.validate_template(peer.TemplateContent(text, path.name)) for path, text in templates.items())
        return float(sum(report.performance.validate_total.duration_ms for report in reports)) / 1000

    return statistics.median(one_round() for _ in range(3))


def cfn_lint(templates: dict[Path, str]) -> float:
    """One process for all the templates."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(["cfn-lint", "--", *templates], capture_output=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the path of a stackvet build")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cfn-lint", action="store_true", help="measure cfn-lint too, which takes minutes")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    templates = templates_under(options.folder)
    print(f"{len(templates)} templates, {sum(map(len, templates.values())) / 1e6:.1f} MB")
    seconds, megabytes = ours(options.binary, templates)
    print(f"stackvet: {seconds:.3f} s, peak {megabytes:.0f} MB")
    broken = {path: text + "\n]\n" for path, text in templates.items()}
    print(f"stackvet, stopped by a syntax error at each file's end: {ours(options.binary, broken)[0]:.3f} s")
    print(f"cloudformation-validate: {cloudformation_validate(templates):.2f} s")
    if options.cfn_lint:
        print(f"cfn-lint: {cfn_lint(templates):.0f} s")


if __name__ == "__main__":
    main()
