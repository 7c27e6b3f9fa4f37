# Made by `xcompat env lock` with conda-lock. Do not edit.
# The variables in each url stand for the registries of your own conda and pip configuration.
# `xcompat env lock --export FILE` fills them in, for other tools.
version: 1
metadata:
  content_hash:
    osx-64: bce98c2fee152179007b3aa147e0daa0b8de1dc2ee531f1061e94bd6f6340a93
  channels:
  - url: conda-forge
    used_env_vars: []
  platforms:
  - osx-64
  sources:
  - macos-x86-1.3.yml
  custom_metadata:
    xcompat_spec_sha256: 9a9f827cb1037ef42ec28b26203ea286ec11f33dc6185305a0df2eb8fbf86430
package:
- name: ca-certificates
  version: 2026.10.18
  manager: conda
  platform: osx-64
  dependencies:
    __unix: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/ca-certificates-2026.10.18-hbd8a1cb_0.conda
  hash:
    md5: f9f6a9cf041f31438b034dac016e6429
    sha256: d65aa0c8990f34e1e86e6b505c8a149fea6cfbfcccef087a77c0bcb0b4fbe159
  category: main
  optional: false
- name: dill
  version: 0.3.8
  manager: conda
  platform: osx-64
  dependencies:
    python: '>=3.7'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/dill-0.3.8-pyhd8ed1ab_0.conda
  hash:
    md5: 78745f157d56877a2c6e7b386f66f3e2
    sha256: 482b5b566ca559119b504c53df12b08f3962a5ef8e48061d62fd58a47f8f2ec4
  category: main
  optional: false
- name: libcxx
  version: 22.1.3
  manager: conda
  platform: osx-64
  dependencies:
    __osx: '>=11.0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/osx-64/libcxx-22.1.3-h19cb2f5_0.conda
  hash:
    md5: 212ddd7bd52988f751905114325b5c0b
    sha256: 24d7e7d15d144f2f74fbc9f397a643f0a1da94dbe9aa9f0d15990fabe34974c9
  category: main
  optional: false
- name: libffi
  version: 3.4.6
  manager: conda
  platform: osx-64
  dependencies:
    __osx: '>=10.13'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/osx-64/libffi-3.4.6-h281671d_1.conda
  hash:
    md5: 4ca9ea59839a9ca8df84170fab4ceb41
    sha256: 6394b1bc67c64a21a5cc73d1736d1d4193a64515152e861785c44d2cfc49edf3
  category: main
  optional: false
- name: liblzma
  version: 5.8.3
  manager: conda
  platform: osx-64
  dependencies:
    __osx: '>=11.0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/osx-64/liblzma-5.8.3-hbb4bfdb_0.conda
  hash:
    md5: becdfbfe7049fa248e52aa37a9df09e2
    sha256: d9e2006051529aec5578c6efeb13bb6a7200a014b2d5a77a579e83a8049d5f3c
  category: main
  optional: false
- name: liblzma-devel
  version: 5.8.3
  manager: conda
  platform: osx-64
  dependencies:
    __osx: '>=11.0'
    liblzma: 5.8.3
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/osx-64/liblzma-devel-5.8.3-hbb4bfdb_0.conda
  hash:
    md5: a59a33afff299f2d95fdabbd1214f4f1
    sha256: 05f845d7f29691f8410665297a4fd168261aaa2710993e9e21effd66365c080d
  category: main
  optional: false
- name: libsqlite
  version: 3.53.0
  manager: conda
  platform: osx-64
  dependencies:
    __osx: '>=11.0'
    libzlib: '>=1.3.2,<2.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/osx-64/libsqlite-3.53.0-h77d7759_0.conda
  hash:
    md5: 19915aab82b4593237be8ef977aad29e
    sha256: 0dd0e92a2dc2c9978b7088c097fb078caefdd44fb8e24e3327d16c6a120378f7
  category: main
  optional: false
- name: libzlib
  version: 1.3.2
  manager: conda
  platform: osx-64
  dependencies:
    __osx: '>=11.0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/osx-64/libzlib-1.3.2-hbb4bfdb_2.conda
  hash:
    md5: 30439ff30578e504ee5e0b390afc8c65
    sha256: 4c6da089952b2d70150c74234679d6f7ac04f4a98f9432dec724968f912691e7
  category: main
  optional: false
- name: ncurses
  version: '6.5'
  manager: conda
  platform: osx-64
  dependencies:
    __osx: '>=10.13'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/osx-64/ncurses-6.5-h0622a9a_3.conda
  hash:
    md5: ced34dd9929f491ca6dab6a2927aff25
    sha256: ea4a5d27ded18443749aefa49dc79f6356da8506d508b5296f60b8d51e0c4bd9
  category: main
  optional: false
- name: openssl
  version: 3.6.2
  manager: conda
  platform: osx-64
  dependencies:
    __osx: '>=11.0'
    ca-certificates: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/osx-64/openssl-3.6.2-hc881268_0.conda
  hash:
    md5: 5cf0ece4375c73d7a5765e83565a69c7
    sha256: 334fd49ea31b99114f5afb1ec44555dc8c90640648302a4f8f838ee345d1ec50
  category: main
  optional: false
- name: pip
  version: '24.0'
  manager: conda
  platform: osx-64
  dependencies:
    python: '>=3.7'
    setuptools: ''
    wheel: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/pip-24.0-pyhd8ed1ab_0.conda
  hash:
    md5: f586ac1e56c8638b64f9c8122a7b8a67
    sha256: b7c1c5d8f13e8cb491c4bd1d0d1896a4cf80fc47de01059ad77509112b664a4a
  category: main
  optional: false
- name: python
  version: 3.7.12
  manager: conda
  platform: osx-64
  dependencies:
    libcxx: '>=11.1.0'
    libffi: '>=3.4.2,<3.5.0a0'
    libzlib: '>=1.2.11,<2.0.0a0'
    ncurses: '>=6.2,<7.0.0a0'
    openssl: '>=3.0.0,<4.0a0'
    pip: ''
    readline: '>=8.1,<9.0a0'
    sqlite: '>=3.36.0,<4.0a0'
    tk: '>=8.6.11,<8.7.0a0'
    xz: '>=5.2.5,<6.0.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/osx-64/python-3.7.12-hf3644f1_100_cpython.tar.bz2
  hash:
    md5: 535981b387b6ca0396b31ae9add5d995
    sha256: 8aa010d1b6c8e05494e64efbf2a75215154f89dcc53fa7908f90822bc8838556
  category: main
  optional: false
- name: readline
  version: '8.3'
  manager: conda
  platform: osx-64
  dependencies:
    __osx: '>=10.13'
    ncurses: '>=6.5,<7.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/osx-64/readline-8.3-h68b038d_0.conda
  hash:
    md5: eefd65452dfe7cce476a519bece46704
    sha256: 4614af680aa0920e82b953fece85a03007e0719c3399f13d7de64176874b80d5
  category: main
  optional: false
- name: setuptools
  version: 69.0.3
  manager: conda
  platform: osx-64
  dependencies:
    python: '>=3.7'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/setuptools-69.0.3-pyhd8ed1ab_0.conda
  hash:
    md5: 40695fdfd15a92121ed2922900d0308b
    sha256: 0fe2a0473ad03dac6c7f5c42ef36a8e90673c88a0350dfefdea4b08d43803db2
  category: main
  optional: false
- name: sqlite
  version: 3.53.0
  manager: conda
  platform: osx-64
  dependencies:
    __osx: '>=11.0'
    libsqlite: 3.53.0
    libzlib: '>=1.3.2,<2.0a0'
    ncurses: '>=6.5,<7.0a0'
    readline: '>=8.3,<9.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/osx-64/sqlite-3.53.0-hd4d344e_0.conda
  hash:
    md5: 03bd379a8f19e0d1bb0bb4c9633796bd
    sha256: 7a5303e43001e21ffce5722c13607c4edc9dfca6e5cbef0d1fced7d8e19c1eda
  category: main
  optional: false
- name: tk
  version: 8.6.13
  manager: conda
  platform: osx-64
  dependencies:
    __osx: '>=10.13'
    libzlib: '>=1.3.1,<2.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/osx-64/tk-8.6.13-h7142dee_3.conda
  hash:
    md5: 6e6efb7463f8cef69dbcb4c2205bf60e
    sha256: 7f0d9c320288532873e2d8486c331ec6d87919c9028208d3f6ac91dc8f99a67b
  category: main
  optional: false
- name: wheel
  version: 0.42.0
  manager: conda
  platform: osx-64
  dependencies:
    python: '>=3.7'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/wheel-0.42.0-pyhd8ed1ab_0.conda
  hash:
    md5: 1cdea58981c5cbc17b51973bcaddcea7
    sha256: 80be0ccc815ce22f80c141013302839b0ed938a2edb50b846cf48d8a8c1cfa01
  category: main
  optional: false
- name: xz
  version: 5.8.3
  manager: conda
  platform: osx-64
  dependencies:
    __osx: '>=11.0'
    liblzma: 5.8.3
    liblzma-devel: 5.8.3
    xz-gpl-tools: 5.8.3
    xz-tools: 5.8.3
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/osx-64/xz-5.8.3-h6a5a847_0.conda
  hash:
    md5: 65aa14eb080715ecf13b15e5d85acde2
    sha256: ba5ad03c1c99c0bc62b92fb4630a33839e07b41f1b64c2d224f63a36b6ac1c00
  category: main
  optional: false
- name: xz-gpl-tools
  version: 5.8.3
  manager: conda
  platform: osx-64
  dependencies:
    __osx: '>=11.0'
    liblzma: 5.8.3
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/osx-64/xz-gpl-tools-5.8.3-h6a5a847_0.conda
  hash:
    md5: f2d1a60e16eb0da1cac4f9d0129957da
    sha256: e9bbba55933e2d962f65b689796561e9b687c36fb388b42eba5c0c561c6fe574
  category: main
  optional: false
- name: xz-tools
  version: 5.8.3
  manager: conda
  platform: osx-64
  dependencies:
    __osx: '>=11.0'
    liblzma: 5.8.3
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/osx-64/xz-tools-5.8.3-hbb4bfdb_0.conda
  hash:
    md5: 0a8d7aa810e8bef50429295f485fb14c
    sha256: 57fc818b986bf86c5dec503047d5ba2f97bf76f2de225a3e6fea0c87c6e973dd
  category: main
  optional: false
- name: future
  version: 1.0.0
  manager: pip
  platform: osx-64
  dependencies: {}
  url: ${PIP_INDEX_URL}/future/future-1.0.0-py3-none-any.whl
  hash:
    sha256: 929292d34f5872e70396626ef385ec22355a1fae8ad29e1a734c3e43f9fbc216
  category: main
  optional: false
- name: numpy
  version: 1.17.5
  manager: pip
  platform: osx-64
  dependencies: {}
  url: ${PIP_INDEX_URL}/numpy/numpy-1.17.5-cp37-cp37m-macosx_10_9_x86_64.whl
  hash:
    sha256: 8ba8ef37b16288dd2390cd9dea3c8470436f6cfe4c665f4640c349e98bae2908
  category: main
  optional: false
- name: torch
  version: 1.3.1
  manager: pip
  platform: osx-64
  dependencies:
    future: '*'
    numpy: '*'
  url: ${PIP_INDEX_URL}/torch/torch-1.3.1-cp37-none-macosx_10_7_x86_64.whl
  hash:
    sha256: 134e8291a97151b1ffeea09cb9ddde5238beb4e6d9dfb66657143d6990bfb865
  category: main
  optional: false
