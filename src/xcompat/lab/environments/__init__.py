"""Environments: the catalog that names them, and locking, building and examining them."""

from xcompat.lab.environments.base import Environment
from xcompat.lab.environments.catalog import Catalog, load_catalog
from xcompat.lab.environments.disk import announce_builds

__all__ = ["Catalog", "Environment", "announce_builds", "load_catalog"]
