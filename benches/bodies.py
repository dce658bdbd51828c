"""Requests for the load scripts: an ordinary one, and the worst that we can write for each limit."""

import gzip
import io
import json
import tarfile
import zipfile
from pathlib import Path
from typing import Any

from replica import Body

MIB = 1 << 20
QUEUE = "Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n"


def templates_under(folder: Path) -> dict[Path, str]:
    paths = sorted(path for path in folder.rglob("*") if path.suffix in {".json", ".yaml", ".yml", ".template"})
    return {path: path.read_text(errors="replace") for path in paths}


def envelope(files: dict[str, str], **more: Any) -> Body:
    return Body(json.dumps({"files": files, "as_of": "2026-12-31", **more}).encode())


def template(**sections: Any) -> Body:
    return envelope({"app.json": json.dumps(sections)})


def queue(**properties: Any) -> dict[str, Any]:
    return {"Type": "AWS::SQS::Queue", "Properties": properties}


def padded(size: int) -> str:
    return QUEUE + "#" * (size - len(QUEUE))


def ordinary(variant: int = 0) -> Body:
    """About 20 KB, with one mistake."""
    resources = {"Misspelt": queue(DelaySecond=variant)}
    for n in range(30):
        statement = {"Effect": "Allow", "Action": "sqs:SendMessage", "Resource": {"Fn::GetAtt": [f"Queue{n}", "Arn"]}}
        policy = {"PolicyDocument": {"Version": "2012-10-17", "Statement": [statement]}}
        resources[f"Queue{n}"] = queue(QueueName={"Fn::Sub": f"${{AWS::StackName}}-{n}"})
        resources[f"Sender{n}"] = {"Type": "AWS::IAM::ManagedPolicy", "Properties": policy}
    return envelope({"app.json": json.dumps({"Resources": resources}, indent=2)})


def large_body(mebibytes: int) -> Body:
    return envelope({f"{n}.yaml": padded(MIB - 100) for n in range(mebibytes)})


def gzipped_body(mebibytes: int) -> Body:
    return Body(gzip.compress(large_body(mebibytes).content, 1), encoding="gzip")


def large_file(size: int) -> Body:
    return Body(padded(size).encode(), "application/yaml")


def many_files(count: int) -> Body:
    return envelope({f"{n}.yaml": QUEUE for n in range(count)})


def zipped_files(mebibytes: int) -> Body:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for n in range(mebibytes):
            archive.writestr(f"{n}.yaml", padded(MIB - 100))
    return Body(buffer.getvalue(), "application/zip")


def tar_with_disk_image(mebibytes: int) -> Body:
    def header(name: str, size: int) -> bytes:
        entry = tarfile.TarInfo(name)
        entry.size = size
        return entry.tobuf()

    start = header("app.yaml", 512) + padded(512).encode() + header("disk.img", mebibytes * MIB)
    end = gzip.compress(bytes(1024))
    # Gzip members may follow each other, so the image never has to exist.
    return Body(gzip.compress(start) + gzip.compress(bytes(MIB)) * mebibytes + end, "application/gzip")


def deep_json(depth: int) -> Body:
    return Body(f'{{"Resources": {{}}, "Metadata": {"[" * depth}{"]" * depth}}}'.encode())


def deep_yaml(depth: int) -> Body:
    return envelope({"app.yaml": f"{QUEUE}Metadata:\n  Deep:\n    {'- ' * depth}x\n"})


def deep_terraform(depth: int) -> Body:
    name = "(" * depth + '"jobs"' + ")" * depth
    stack = f'resource "aws_cloudformation_stack" "app" {{\n  name = {name}\n  template_body = file("app.yaml")\n}}\n'
    return envelope({"app.yaml": QUEUE, "main.tf": stack})


def dense_values(count: int) -> Body:
    """Two bytes of input for each value of the tree."""
    in_one_file = min(count, 4_000_000)
    text = f'{{"Resources": {json.dumps({"Jobs": queue()})}, "Metadata": {{"Ones": [{"1," * in_one_file}1]}}}}'
    return envelope({f"{n}.json": text for n in range(count // in_one_file)})


def many_sets(count: int) -> Body:
    text = f"Parameters:\n  Delay:\n    Type: Number\n{QUEUE}    Properties:\n      DelaySeconds: !Ref Delay\n"
    return envelope({"app.yaml": text}, parameter_sets=[{"parameters": {"Delay": str(n)}} for n in range(count)])


def large_inventory(size: int) -> Body:
    return envelope({"app.yaml": QUEUE}, inventory={"exports": [f"{n:012}" for n in range(size // 16)]})


def aliases(levels: int) -> Body:
    """Each level holds the one before it ten times."""
    lines = [f"  L{n}: &l{n} [{', '.join([f'*l{n - 1}' if n else 'x'] * 10)}]\n" for n in range(levels)]
    return envelope({"app.yaml": f"{QUEUE}Metadata:\n{''.join(lines)}"})


def loops(items: int) -> Body:
    """Three loops within each other, of `items` each."""
    body: dict[str, Any] = {"Queue${A}x${B}x${C}": queue(DelaySeconds=1)}
    for name in "ABC":
        body = {f"Fn::ForEach::{name}": [name, [str(n) for n in range(items)], body]}
    return template(Transform="AWS::LanguageExtensions", Resources=body)


def nested_stacks(fan_out: int) -> Body:
    """Three levels of stacks, of which each calls the next `fan_out` times with a value of its own."""
    files = {}
    for level in range(4):
        resources = {"Jobs": queue(QueueName={"Ref": "Name"})}
        for n in range(fan_out if level < 3 else 0):
            call = {"TemplateURL": f"{level + 1}.json", "Parameters": {"Name": {"Fn::Sub": f"${{Name}}-{n}"}}}
            resources[f"Child{n}"] = {"Type": "AWS::CloudFormation::Stack", "Properties": call}
        files[f"{level}.json"] = json.dumps({"Parameters": {"Name": {"Type": "String"}}, "Resources": resources})
    return envelope(files, parameter_sets=[{"template": "0.json", "parameters": {"Name": "jobs"}}])


def growing_string(levels: int) -> Body:
    """Each `Fn::Sub` holds the one within it ten times."""
    value: Any = "0123456789"
    for _ in range(levels):
        value = {"Fn::Sub": ["${X}" * 10, {"X": value}]}
    return template(Resources={"Jobs": queue(Tags=[{"Key": "grown", "Value": value}])})


def backtracking_patterns(count: int) -> Body:
    parameters = {
        f"P{n}": {"Type": "String", "AllowedPattern": f"(?=a)(a|aa|a{{1,{n + 2}}})+\\1b", "Default": "a" * 60}
        for n in range(min(count, 6_000))
    }
    text = json.dumps({"Parameters": parameters, "Resources": {"Jobs": queue()}}, separators=(",", ":"))
    return envelope({f"{n}.json": text for n in range(count // len(parameters))})


def slow() -> Body:
    """Seconds of work, in a body too small to count as large."""
    return backtracking_patterns(6_000)


def many_mistakes(count: int) -> Body:
    """Ten to a resource, and at most 500 resources to a template."""
    resources = {f"Queue{n}": queue(**{f"Unknown{m}": m for m in range(10)}) for n in range(min(count // 10, 500))}
    return envelope({f"{n}.json": json.dumps({"Resources": resources}) for n in range(max(count // 5_000, 1))})
