# IBM's Watson Machine Learning Community Edition 1.7.0. Its packages have a licence of their own.
channels:
  - https://public.dhe.ibm.com/ibmdl/export/pub/software/server/ibm-ai/conda
  - defaults
platforms:
  - linux-ppc64le
dependencies:
  - python=3.7
  - numpy=1.17
  - dill
  - powerai-release=1.7.0
  - pytorch-cpu=1.3.1
