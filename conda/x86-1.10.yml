channels:
  - conda-forge
platforms:
  - linux-64
dependencies:
  - python=3.9
  - numpy=1.21
  - dill
  - pytorch=1.10.*=cpu*
