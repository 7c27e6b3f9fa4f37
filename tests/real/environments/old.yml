channels:
  - conda-forge
platforms:
  - linux-64
dependencies:
  - python=3.7
  - numpy=1.17
  - pip:
      - torch==1.3.1
      - torchvision==0.4.2
      # torchvision 0.4 imports a name that Pillow 7 removed.
      - pillow<7
      - timm==0.1.18
      - transformers==2.5.1
      # Of its day: without this the solver walks through every later release.
      - boto3==1.12.0
      - botocore==1.15.0
