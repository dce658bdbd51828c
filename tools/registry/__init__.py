"""Rebuilds `data/` from AWS's published facts. See docs/registry.md."""
