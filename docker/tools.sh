#!/bin/sh
# Installs what `xcompat env build` needs into a Debian image, with any further packages named.
set -eu
apt-get update
apt-get install --yes --no-install-recommends ca-certificates python3-venv "$@"
rm -rf /var/lib/apt/lists/*
if [ -f /opt/site/ca.crt ]; then cp /opt/site/ca.crt /etc/ssl/certs/ca-certificates.crt; fi
python3 -m venv /opt/tools
/opt/tools/bin/pip install --no-cache-dir --no-compile 'py-rattler>=0.30,<0.31' 'pyyaml>=6' 'requests>=2.28'
