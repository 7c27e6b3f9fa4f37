# Debian's ppc64le torch, with the QEMU that runs it. The image is of the host's own architecture,
# so neither building nor running it needs binfmt. From the top of a checkout:
#   docker build -f docker/ppc64le/Dockerfile -t torch-ppc64le .
#   docker run --rm torch-ppc64le -c "import platform, torch; print(platform.machine())"
# ENVIRONMENT may be any of the catalog's Debian environments, such as s390x-1.13.
# Behind a mirror, see docker/site/README.md.
ARG BASE_IMAGE=debian:bookworm-slim
FROM ${BASE_IMAGE}

COPY docker/site/README.md docker/site/*.crt /opt/site/
ENV PIP_CONFIG_FILE=/run/secrets/pip.conf \
    PIP_CERT=/etc/ssl/certs/ca-certificates.crt \
    REQUESTS_CA_BUNDLE=/etc/ssl/certs/ca-certificates.crt
COPY docker/tools.sh docker/build.sh /opt/
RUN --mount=type=secret,id=pip.conf sh /opt/tools.sh mmdebstrap qemu-user

COPY src/xcompat /opt/xcompat/src/xcompat
COPY conda /opt/xcompat/conda
COPY matrix/catalog.toml /opt/xcompat/matrix/
ARG ENVIRONMENT=ppc64le-1.13
RUN --mount=type=secret,id=pip.conf --mount=type=secret,id=debian-mirror \
    sh /opt/build.sh "${ENVIRONMENT}" && ln -s "/usr/bin/qemu-${ENVIRONMENT%%-*}" /opt/qemu

ENTRYPOINT ["/opt/qemu", "-L", "/opt/environment", "/opt/environment/usr/bin/python3"]
