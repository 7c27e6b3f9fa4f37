#!/bin/sh
# Builds the catalog's environment $1, as outside Docker, and links /opt/environment to it.
set -eu
if [ -f /run/secrets/debian-mirror ]; then
    XCOMPAT_DEBIAN_MIRROR=$(cat /run/secrets/debian-mirror)
    export XCOMPAT_DEBIAN_MIRROR
fi
PYTHONPATH=/opt/xcompat/src XCOMPAT_CACHE_DIR=/opt/cache /opt/tools/bin/python -m xcompat env build "$1"
ln -s /opt/cache/environments/*/* /opt/environment
# mmdebstrap records the mirror's address here, with any password in it.
rm -f /opt/environment/etc/apt/sources.list
