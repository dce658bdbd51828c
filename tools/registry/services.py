"""Extracts facts about services: IAM actions, instance types, engines and runtimes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from .archive import Archive
from .upstream import CfnLint, Json, UpstreamError

RUNTIME_FACTS = {
    "deprecated": "deprecated",
    "create_blocked": "create-block",
    "update_blocked": "update-block",
    "successor": "successor",
}
INSTANCE_TYPES = {
    "appstream": "aws_appstream_fleet/instancetype_enum",
    "dax": "aws_dax_cluster/nodetype_enum",
    "docdb": "aws_docdb_dbinstance/dbinstanceclass_enum",
    "ec2": "aws_ec2_instance/instancetype_enum",
    "elasticache": "aws_elasticache_cachecluster/cachenodetype_enum",
    "elasticsearch": "aws_elasticsearch_domain/elasticsearchclusterconfig_instancetype_enum",
    "emr": "aws_emr_cluster/instancetypeconfig_instancetype_enum",
    "gamelift": "aws_gamelift_fleet/ec2instancetype_enum",
    "managedblockchain": "aws_managedblockchain_node/nodeconfiguration_instancetype_enum",
    "mq": "aws_amazonmq_broker/instancetype_enum",
    "neptune": "aws_neptune_dbinstance/dbinstanceclass_enum",
    "opensearch": "aws_opensearchservice_domain/clusterconfig_instancetype_enum",
    "rds-cluster": "aws_rds_dbcluster/dbclusterinstanceclass_enum",
    "rds-instance": "aws_rds_dbinstance/dbinstanceclass_enum",
    "redshift": "aws_redshift_cluster/nodetype_enum",
    "sagemaker-cluster": "aws_sagemaker_cluster/instancetype_enum",
    "sagemaker-hosting": "aws_sagemaker_hosting/instancetype_enum",
    "sagemaker-processing": "aws_sagemaker_processing/instancetype_enum",
    "sagemaker-transform": "aws_sagemaker_transform/instancetype_enum",
}
ENGINES = {
    "elasticache": "aws_elasticache_cachecluster",
    "rds-cluster": "aws_rds_dbcluster",
    "rds-instance": "aws_rds_dbinstance",
}


def extension(upstream: CfnLint, name: str) -> Json:
    return upstream.read(f"schemas/extensions/{name}.json")


def cases(table: Json) -> Iterator[tuple[Json, list[str]]]:
    """Upstream's tables are lists of `if` and `then`. Yields each one's tested properties and listed values."""
    for case in table["allOf"]:
        outcomes = case["then"]["properties"].values() if case["then"] else []
        yield case["if"]["properties"], [value for outcome in outcomes for value in outcome["enum"]]


def listed_types(service: str, table: Json) -> Iterator[tuple[str, list[str]]]:
    """One region's types, under the service's key and, for RDS, under `service/engine[/licence]` too."""
    if "allOf" not in table:
        yield service, table.get("enum", [])
        return
    for tested, names in cases(table):
        engine = f"{service}/{tested['Engine']['const']}"
        yield service, names
        yield engine, names
        if isinstance(tested.get("LicenseModel"), dict):
            yield f"{engine}/{tested['LicenseModel']['const']}", names


def instance_types(upstream: CfnLint, regions: Sequence[str]) -> Archive:
    offered: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for service, file in INSTANCE_TYPES.items():
        for place, table in extension(upstream, file).items():
            if isinstance(table, dict):
                for key, names in listed_types(service, table):
                    if names:
                        offered[key][place].update(names)
    archive = Archive(regions)
    for key, places in offered.items():
        archive.add(key, sorted(set().union(*places.values())))
        for region in places.keys() & set(regions):
            archive.add(key, sorted(places[region]), [region], default=False)
    return archive


def version_order(version: str) -> list[str]:
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", version)]


def release_series(pattern: str) -> str:
    r"""`8.0` from `^(8\.0\..+|8\.0)$`."""
    found = re.fullmatch(r"\^\((.+)\\\.\.\+\|\1\)\$", pattern)
    if not found:
        raise UpstreamError(f"the engine version pattern {pattern} is not of the known form")
    return found[1].replace("\\", "")


def engines(upstream: CfnLint) -> Archive:
    archive = Archive()
    for service, folder in ENGINES.items():
        found: dict[str, Json] = defaultdict(lambda: {"versions": [], "deprecated": [], "classes": {}})
        for tested, values in cases(extension(upstream, f"{folder}/engine_version")):
            if "EngineVersion" in tested:
                found[tested["Engine"]["const"]]["versions"] = sorted(values, key=version_order)
            else:
                found.update({name: found[name] for name in values})
        if service.startswith("rds"):
            for tested, _ in cases(extension(upstream, f"{folder}/engine_version_deprecated")):
                found[tested["Engine"]["const"]]["deprecated"] = sorted(tested["EngineVersion"]["enum"])
        if service == "rds-instance":
            for tested, classes in cases(extension(upstream, f"{folder}/db_instance_class")):
                series = release_series(tested["EngineVersion"]["pattern"])
                found[tested["Engine"]["const"]]["classes"][series] = sorted(classes)
        for name, engine in found.items():
            archive.add(f"{service}/{name}", engine)
    return archive


def iam(upstream: CfnLint, operations: dict[str, set[str]]) -> Archive:
    """Upstream has action names in lower case; API operations of the same name give back their capitals."""
    anywhere = {name.lower(): name for name in sorted(set().union(*operations.values()))}
    archive = Archive()
    for prefix, service in upstream.read("AdditionalSpecs/Policies.json").items():
        own = {name.lower(): name for name in sorted(operations.get(prefix, ()))}
        actions = [
            {"name": own.get(name) or anywhere.get(name, name), "resource_types": sorted(action.get("Resources", []))}
            for name, action in sorted((name.lower(), action) for name, action in service["Actions"].items())
        ]
        formats = {name: resource["ARNFormats"] for name, resource in service["Resources"].items()}
        archive.add(prefix.lower(), {"actions": actions, "arn_formats": formats})
    return archive


def runtimes(upstream: CfnLint, schemas: dict[str, Json]) -> Json:
    """Each runtime that a function's schema names, with its dates where they have been announced."""
    function = schemas.get("AWS::Lambda::Function")
    names = function["properties"]["Runtime"].get("enum", []) if function else []
    dated = upstream.read("AdditionalSpecs/LmbdRuntimeLifecycle.json")
    return [
        {"name": name} | {ours: dated.get(name, {}).get(theirs) for ours, theirs in RUNTIME_FACTS.items()}
        for name in sorted(names or dated)
    ]


def stateful_types(upstream: CfnLint) -> Json:
    return [
        {"name": name, "must_be_empty": facts.get("DeleteRequiresEmptyResource", False)}
        for name, facts in sorted(upstream.read("AdditionalSpecs/StatefulResources.json")["ResourceTypes"].items())
    ]
