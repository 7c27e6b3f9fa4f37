channels:
  - conda-forge
platforms:
  - linux-64
dependencies:
  - python=3.10
  - numpy=1.24
  - pytorch=1.13.*=cpu*
  - torchvision=0.14.*=cpu*
  - timm=0.6.13
  - pytorch-lightning=2.0.3
  # Lightning 2.0 imports pkg_resources.
  - setuptools<70
  - pip:
      - transformers==4.30.2
