"""Writes the format that src/registry/archive.rs reads."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import zstandard

from .upstream import Json


def encode(value: Json) -> bytes:
    return json.dumps(value, sort_keys=True, separators=(",", ":")).encode()


class Archive:
    """JSON documents by key and region. Regions whose documents are equal share one frame."""

    def __init__(self, regions: Sequence[str] = ()) -> None:
        self._bits = {name: 1 << position for position, name in enumerate(regions)}
        self._masks: dict[tuple[str, bytes], int] = defaultdict(int)
        self._defaults: dict[str, bytes] = {}

    def add(self, key: str, value: Json, regions: Iterable[str] = (), *, default: bool = True) -> None:
        """Adds a document for some regions. A key's default answers when no region is asked for."""
        document = encode(value)
        self._masks[key, document] |= sum({self._bits[region] for region in regions})
        if default:
            self._defaults[key] = document

    def write(self, stem: Path) -> None:
        """Writes `stem.zst` and `stem.index`, sorted by key, with each key's default first."""
        compressor = zstandard.ZstdCompressor(level=19)
        order = sorted(self._masks, key=lambda entry: (entry[0], entry[1] != self._defaults[entry[0]], entry[1]))
        frames = [compressor.compress(document) for _, document in order]
        lines = [
            f"{entry[0]} {len(frame)} {self._masks[entry]:x}\n" for entry, frame in zip(order, frames, strict=True)
        ]
        stem.with_suffix(".zst").write_bytes(b"".join(frames))
        stem.with_suffix(".index").write_bytes("".join(lines).encode())
