channels:
  - conda-forge
platforms:
  - linux-64
dependencies:
  # The oldest generation's tokenizers has no wheel for a newer Python.
  - python=3.11
  - numpy=2
  - pytorch=2.13.*=cpu_generic*
  - torchvision=0.28.*=cpu*
