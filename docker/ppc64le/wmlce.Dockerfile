# IBM's WMLCE 1.7.0 (torch 1.3.1, Python 3.7). This image has never been built: its channel was out of reach.
# It needs a POWER machine, or binfmt. Read IBM's licence; then, from the top of a checkout:
#   docker build --platform linux/ppc64le -f docker/ppc64le/wmlce.Dockerfile \
#       --build-arg IBM_POWERAI_LICENSE_ACCEPT=yes -t wmlce .
ARG BASE_IMAGE=condaforge/miniforge3
FROM ${BASE_IMAGE}

ARG IBM_POWERAI_LICENSE_ACCEPT=no
RUN [ "${IBM_POWERAI_LICENSE_ACCEPT}" = yes ] || { \
      echo "Read the WMLCE licence, and accept it with --build-arg IBM_POWERAI_LICENSE_ACCEPT=yes" >&2; \
      exit 1; }

COPY conda/ppc64le-1.3.yml /opt/environment.yml
RUN conda env create --prefix /opt/environment --file /opt/environment.yml && conda clean --all --yes
ENV PATH=/opt/environment/bin:${PATH}
RUN python -c "import numpy, torch; assert torch.__version__.startswith('1.3.'), torch.__version__"

ENTRYPOINT []
CMD ["python"]
