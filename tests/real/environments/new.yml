channels:
  - conda-forge
platforms:
  - linux-64
dependencies:
  - python=3.12
  - numpy=2
  - pytorch=2.13.*=cpu_generic*
  - torchvision=0.28.*=cpu*
  - timm
  - lightning
  - pip:
      - transformers>=5
