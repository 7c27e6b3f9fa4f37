# Any locked conda environment, verified against its lock. From the top of a checkout:
#   docker build -f docker/x86_64/Dockerfile --build-arg ENVIRONMENT=x86-1.6 -t torch-1.6 .
#   docker run --rm torch-1.6 -c "import torch; print(torch.__version__)"
# Behind a mirror, see docker/site/README.md.
ARG BASE_IMAGE=debian:bookworm-slim
FROM ${BASE_IMAGE}

COPY docker/site/README.md docker/site/*.crt /opt/site/
ENV CONDARC=/run/secrets/condarc \
    PIP_CONFIG_FILE=/run/secrets/pip.conf \
    PIP_CERT=/etc/ssl/certs/ca-certificates.crt \
    REQUESTS_CA_BUNDLE=/etc/ssl/certs/ca-certificates.crt
COPY docker/tools.sh docker/build.sh /opt/
RUN --mount=type=secret,id=pip.conf sh /opt/tools.sh

COPY src/xcompat /opt/xcompat/src/xcompat
COPY conda /opt/xcompat/conda
COPY matrix/catalog.toml /opt/xcompat/matrix/
ARG ENVIRONMENT=x86-1.6
RUN --mount=type=secret,id=pip.conf --mount=type=secret,id=condarc sh /opt/build.sh "${ENVIRONMENT}"

ENTRYPOINT ["/opt/environment/bin/python"]
