channels:
  - conda-forge
platforms:
  - osx-64
dependencies:
  - python=3.7
  - dill
  - pip:
      - numpy==1.17.*
      - torch==1.3.1
