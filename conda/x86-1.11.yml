channels:
  - conda-forge
platforms:
  - linux-64
dependencies:
  - python=3.9
  - numpy=1.22
  - dill
  - pytorch=1.11.*=cpu*
