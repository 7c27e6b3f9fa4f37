#!/bin/sh
# Builds the catalog's environment $1, as outside Docker, and links /opt/environment to it.
set -eu
PYTHONPATH=/opt/xcompat/src XCOMPAT_CACHE_DIR=/opt/cache /opt/tools/bin/python -m xcompat env build "$1"
ln -s /opt/cache/environments/*/* /opt/environment
