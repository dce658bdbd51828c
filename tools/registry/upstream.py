"""Reads the upstreams: cfn-lint's data folder, AWS's schema archives and botocore's partitions."""

import json
import zipfile
from dataclasses import dataclass
from datetime import date
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

from botocore.loaders import Loader

Json = Any


class UpstreamError(Exception):
    """An input is not what this tool knows how to read."""


@dataclass(frozen=True)
class Region:
    name: str
    partition: str
    url_suffix: str


def regions() -> list[Region]:
    """Every region that the AWS SDK knows, sorted by name."""
    found = [
        Region(name, partition["id"], partition["outputs"]["dnsSuffix"])
        for partition in Loader().load_data("partitions")["partitions"]
        for name in partition["regions"]
        if not name.endswith("-global")
    ]
    return sorted(found, key=lambda region: region.name)


def operation_names() -> dict[str, set[str]]:
    """The API operations of each service, by the name that it signs requests with."""
    names: dict[str, set[str]] = {}
    for service in Loader().list_available_services("service-2"):
        # A loader keeps every model that it has read, so each gets its own.
        loader = Loader(extra_search_paths=[], include_default_extras=False)
        model = loader.load_service_model(service, "service-2")
        prefix = model["metadata"].get("signingName") or model["metadata"]["endpointPrefix"]
        names.setdefault(prefix, set()).update(model["operations"])
    return names


class CfnLint:
    """A cfn-lint wheel, or the `cfnlint/data` folder of an installed one."""

    def __init__(self, path: Path) -> None:
        self._data: Traversable = zipfile.Path(path, "cfnlint/data/") if zipfile.is_zipfile(path) else path
        if not self._data.joinpath("schemas/version.json").is_file():
            raise UpstreamError(f"{path} is neither a cfn-lint wheel nor its cfnlint/data folder")

    def read(self, name: str) -> Json:
        return json.loads(self._data.joinpath(name).read_bytes())

    def published(self) -> date:
        return date.fromisoformat(self.read("schemas/version.json")["schema_date"][:10])

    def schemas(self) -> dict[str, dict[str, Json]]:
        """Region, then type name, to provider schema. Regions share the schemas that are equal."""
        indexes = {
            file.name.removesuffix(".json"): json.loads(file.read_bytes())
            for file in self._data.joinpath("schemas/providers").iterdir()
            if file.name.endswith(".json") and file.name != "sam.json"
        }
        digests = {digest for index in indexes.values() for digest in index.values()}
        schemas = {digest: self.read(f"schemas/resources/{digest}.json") for digest in digests}
        return {region: {name: schemas[digest] for name, digest in index.items()} for region, index in indexes.items()}


def aws_schemas(path: Path) -> tuple[dict[str, Json], date]:
    """The schemas in one region's `CloudformationSchema.zip`, by type name, and the day of the newest."""
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if member.filename.endswith(".json")]
        schemas = [json.loads(archive.read(member)) for member in members]
    if not schemas or not all("typeName" in schema for schema in schemas):
        raise UpstreamError(f"{path} does not hold resource provider schemas")
    return {schema["typeName"]: schema for schema in schemas}, max(date(*member.date_time[:3]) for member in members)
