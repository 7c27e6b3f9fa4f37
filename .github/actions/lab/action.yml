name: Set up the lab
description: Install xcompat with its lab, and what a group of environments needs besides.
inputs:
  group:
    description: The name of the group of environments, if any are to be run.
    default: ""
runs:
  using: composite
  steps:
    - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.12"
    - run: python -m pip install '.[lab]'
      shell: bash
    - if: startsWith(inputs.group, 'qemu')
      run: |
        sudo apt-get update
        sudo apt-get install --yes qemu-user mmdebstrap debian-archive-keyring
      shell: bash
    - if: startsWith(inputs.group, 'wine')
      run: |
        sudo apt-get update
        sudo apt-get install --yes --no-install-recommends wine wine64
      shell: bash
    - if: inputs.group == 'newest'
      run: python -m pip install --no-cache-dir --upgrade torch numpy dill safetensors
      shell: bash
