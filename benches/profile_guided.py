"""Builds stackvet with profile-guided optimisation, trained on folders of templates. Prints the binary's path.

It needs the `llvm-profdata` of the LLVM that `rustc -vV` names, on the PATH.
"""

import argparse
import asyncio
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

from bodies import envelope, templates_under
from replica import Replica, send

ROOT = Path(__file__).resolve().parent.parent


def llvm_version(*command: str) -> list[str]:
    return re.findall(r"LLVM version:? (\d+)", subprocess.check_output(command, cwd=ROOT, text=True))


def build(target: Path, flag: str) -> Path:
    # With a named target, the flag leaves build scripts alone, which would otherwise write profiles too.
    host = subprocess.check_output(["rustc", "--print", "host-tuple"], cwd=ROOT, text=True).strip()
    command = ["cargo", "build", "--release", "--locked", "--target", host, "--target-dir", str(target)]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"CARGO_ENCODED_RUSTFLAGS": flag}, check=True)
    return target / host / "release" / "stackvet"


async def train(port: int, templates: dict[Path, str]) -> None:
    for path, text in templates.items():
        await send(port, "/v1/validate", envelope({path.name: text}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="folder")
    templates = {path: text for it in parser.parse_args().folders for path, text in templates_under(it).items()}
    if not templates:
        parser.error("the folders hold no template")
    wanted = llvm_version("rustc", "-vV")
    if not shutil.which("llvm-profdata") or llvm_version("llvm-profdata", "merge", "--version") != wanted:
        parser.error(f"put the llvm-profdata of LLVM {wanted[0]} first on the PATH")

    target = ROOT / "target" / "profile-guided"
    raw, merged = target / "raw", target / "merged.profdata"
    shutil.rmtree(raw, ignore_errors=True)
    with Replica(str(build(target, f"-Cprofile-generate={raw}"))) as replica:
        asyncio.run(train(replica.port, templates))
        # The profile is written only on a clean exit.
        replica.stop(signal.SIGINT)
    subprocess.run(["llvm-profdata", "merge", "--output", merged, raw], check=True)
    print(build(target, f"-Cprofile-use={merged}"))


if __name__ == "__main__":
    main()
