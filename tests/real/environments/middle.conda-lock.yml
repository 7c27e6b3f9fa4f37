# Made by `xcompat env lock` with conda-lock. Do not edit.
# The variables in each url stand for the registries of your own conda and pip configuration.
# `xcompat env lock --export FILE` fills them in, for other tools.
version: 1
metadata:
  content_hash:
    linux-64: 8d23a11013af72947e0f5917ba5c8cf348b5ba9ffc245786227bc23caa2c7a5f
  channels:
  - url: conda-forge
    used_env_vars: []
  platforms:
  - linux-64
  sources:
  - middle.yml
  custom_metadata:
    xcompat_spec_sha256: d6f680f5cf4f3caf7a809a5328bb62335fa7cc7a2c3d893af24f3dd7bbdfd94c
package:
- name: _openmp_mutex
  version: '4.5'
  manager: conda
  platform: linux-64
  dependencies:
    llvm-openmp: '>=9.0.1'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/_openmp_mutex-4.5-8_kmp_llvm.conda
  hash:
    md5: b4d1b93dd1dab4eea23395fd5e5b357d
    sha256: b8de006376660eb12c7fc40803c97e1480bf4bc1253f0d59694b12f81b52fe14
  category: main
  optional: false
- name: _python_abi3_support
  version: '1.0'
  manager: conda
  platform: linux-64
  dependencies:
    cpython: ''
    python-gil: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/_python_abi3_support-1.0-hd8ed1ab_3.conda
  hash:
    md5: 3845f3d75991bae0fb90884662f4327c
    sha256: 2a7204314663eeda5dec482a956f0e2eaf289bd5b9953eaaaad0e81aa64638f2
  category: main
  optional: false
- name: anyio
  version: 4.14.2
  manager: conda
  platform: linux-64
  dependencies:
    exceptiongroup: '>=1.0.2'
    idna: '>=2.8'
    python: '>=3.10'
    typing_extensions: '>=4.5'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/anyio-4.14.2-pyhcf101f3_0.conda
  hash:
    md5: fb568fbae6908ba86a090a85a089d11f
    sha256: e36998c5e860e26b22e5dbcd5726dd0c4eabad949c84d383cad8512757bbf6a1
  category: main
  optional: false
- name: backports.zstd
  version: 1.7.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    python: ''
    python_abi: 3.10.*
    zstd: '>=1.5.7,<1.6.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/backports.zstd-1.7.0-py310hff74037_0.conda
  hash:
    md5: 3a5e1bf41b700d667440ae26654dd70a
    sha256: f86c944b95c943f6c7b797e389a9210fb9dc7ea838d1d0815a240cfaa3188893
  category: main
  optional: false
- name: brotli-python
  version: 1.2.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    libstdcxx: '>=15'
    python: '>=3.10,<3.11.0a0'
    python_abi: 3.10.*
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/brotli-python-1.2.0-py310h25d4438_3.conda
  hash:
    md5: 959778f575b33b72cf20c4c68c7d284b
    sha256: f215bd8c67695ce2e99d0122bf7d17c44dd45c577909129aa30b16f88a1e61b6
  category: main
  optional: false
- name: bzip2
  version: 1.0.8
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/bzip2-1.0.8-hda65f42_10.conda
  hash:
    md5: e675fabcf81499adc7edf58124fb1e01
    sha256: 1a0d382c515ebf55f8ee1f38c8b81bc95af5c2acc42ad53b66bc5df932032f96
  category: main
  optional: false
- name: ca-certificates
  version: 2026.10.18
  manager: conda
  platform: linux-64
  dependencies:
    __unix: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/ca-certificates-2026.10.18-hbd8a1cb_0.conda
  hash:
    md5: f9f6a9cf041f31438b034dac016e6429
    sha256: d65aa0c8990f34e1e86e6b505c8a149fea6cfbfcccef087a77c0bcb0b4fbe159
  category: main
  optional: false
- name: certifi
  version: 2026.7.22
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.10'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/certifi-2026.7.22-pyhd8ed1ab_0.conda
  hash:
    md5: 37e13edbe3b48f1095a9d085ef9cd83b
    sha256: fb167de4388e64e52aa3907ed099afab944c1fa6e5f74b281a312dae1bcf7f3b
  category: main
  optional: false
- name: charset-normalizer
  version: 3.5.2
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    _python_abi3_support: 1.*
    cpython: '>=3.9'
    libgcc: '>=15'
    python: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/charset-normalizer-3.5.2-h1114479_0.conda
  hash:
    md5: 78d5c6112c9320a1a797935cecfec7c2
    sha256: e4f04b45d68716fcc47c808aeacbf165f6f295fb91bd20b91aa38942b8d2cdc6
  category: main
  optional: false
- name: click
  version: 8.4.2
  manager: conda
  platform: linux-64
  dependencies:
    __unix: ''
    python: '>=3.10'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/click-8.4.2-pyhc90fa1f_0.conda
  hash:
    md5: 2c4bd6aeb90bb157456841c3270a0d92
    sha256: ccc4787f511964f9a1f2d2d2859c91c5d571fb60f7f09d4c4e092c9b7a94e671
  category: main
  optional: false
- name: cpython
  version: 3.10.21
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.10,<3.11.0a0'
    python_abi: '*'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/cpython-3.10.21-py310hd8ed1ab_0.conda
  hash:
    md5: 16bfe1eccbb795747206bad6605cb664
    sha256: 480ea56b6e2627f0f44fca21d48f9568a91b206e074c000a710d6b9492f2ec7a
  category: main
  optional: false
- name: exceptiongroup
  version: 1.3.1
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.10'
    typing_extensions: '>=4.6.0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/exceptiongroup-1.3.1-pyhd8ed1ab_0.conda
  hash:
    md5: 8e662bd460bda79b1ea39194e3c4c9ab
    sha256: ee6cf346d017d954255bbcbdb424cddea4d14e4ed7e9813e429db1d795d01144
  category: main
  optional: false
- name: filelock
  version: 3.32.5
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.10'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/filelock-3.32.5-pyhd8ed1ab_0.conda
  hash:
    md5: 9b091d04be6b722d4ed7dfee34295dea
    sha256: a52faa011a8176bbbf30c77f76707788be9a9e1a7e30c3753083719c093a15dc
  category: main
  optional: false
- name: freetype
  version: 2.14.3
  manager: conda
  platform: linux-64
  dependencies:
    libfreetype: 2.14.3
    libfreetype6: 2.14.3
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/freetype-2.14.3-ha770c72_2.conda
  hash:
    md5: 2d0ea23b23603e07ca47f23f949f67b6
    sha256: 612a8e0c1a6ecae23da54d81ef395f6ebb5c8e4468ec2611593ebce75876a4e0
  category: main
  optional: false
- name: fsspec
  version: 2026.7.0
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.10'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/fsspec-2026.7.0-pyhd8ed1ab_0.conda
  hash:
    md5: b9176565976c773a0739bd83deaf06cc
    sha256: 3cd1c985695d8114bdba2a4a38c87e86d633fadd7cfe7a6733ebb3fe807fdc86
  category: main
  optional: false
- name: h11
  version: 0.16.0
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.10'
    typing_extensions: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/h11-0.16.0-pyhcf101f3_1.conda
  hash:
    md5: b8993c19b0c32a2f7b66cbb58ca27069
    sha256: 96cac6573fd35ae151f4d6979bab6fbc90cb6b1fb99054ba19eb075da9822fcb
  category: main
  optional: false
- name: h2
  version: 4.4.1
  manager: conda
  platform: linux-64
  dependencies:
    hpack: '>=4.2,<5'
    hyperframe: '>=6.1,<7'
    python: '>=3.10'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/h2-4.4.1-pyhcf101f3_0.conda
  hash:
    md5: e652ac7756069c456d0da2a922cd7df5
    sha256: 307dd6ec90140c3cf4171071b0e5e870abec314f4565c1edd5bc433e942cdcc0
  category: main
  optional: false
- name: hf-xet
  version: 1.5.2
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    _python_abi3_support: 1.*
    cpython: '>=3.10'
    libgcc: '>=14'
    openssl: '>=3.5.7,<4.0a0'
    python: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/hf-xet-1.5.2-py310hb823017_2.conda
  hash:
    md5: b1d8d3cf1190f6dadb8da304a053e307
    sha256: dffdf5e74cafc6fa4a5cafed0e23f8ae9ff4a76b46b4bb70310ce0695f26c516
  category: main
  optional: false
- name: hpack
  version: 4.2.0
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.10'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/hpack-4.2.0-pyhd8ed1ab_0.conda
  hash:
    md5: b395909221b9bd1df066e5930e18855b
    sha256: fdcea5d7cb314485d3907192ef024c704311548c5b0cbeb390cd1951051e29d2
  category: main
  optional: false
- name: httpcore
  version: 1.0.9
  manager: conda
  platform: linux-64
  dependencies:
    anyio: '>=4.0,<5.0'
    certifi: ''
    h11: '>=0.16'
    h2: '>=3,<5'
    python: '>=3.9'
    sniffio: 1.*
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/httpcore-1.0.9-pyh29332c3_0.conda
  hash:
    md5: 4f14640d58e2cc0aa0819d9d8ba125bb
    sha256: 04d49cb3c42714ce533a8553986e1642d0549a05dc5cc48e0d43ff5be6679a5b
  category: main
  optional: false
- name: httpx
  version: 0.28.1
  manager: conda
  platform: linux-64
  dependencies:
    anyio: ''
    certifi: ''
    httpcore: 1.*
    idna: ''
    python: '>=3.9'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/httpx-0.28.1-pyhd8ed1ab_0.conda
  hash:
    md5: d6989ead454181f4f9bc987d3dc4e285
    sha256: cd0f1de3697b252df95f98383e9edb1d00386bfdd03fdf607fa42fe5fcb09950
  category: main
  optional: false
- name: huggingface_hub
  version: 1.27.0
  manager: conda
  platform: linux-64
  dependencies:
    click: '>=8.4.2,<9.0.0'
    filelock: '>=3.10.0'
    fsspec: '>=2023.5.0'
    hf-xet: '>=1.5.2,<2.0.0'
    httpx: '>=0.23.0,<1'
    packaging: '>=20.9'
    python: '>=3.10'
    pyyaml: '>=5.1'
    tqdm: '>=4.42.1'
    typing_extensions: '>=4.1.0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/huggingface_hub-1.27.0-pyhcf101f3_0.conda
  hash:
    md5: 20960c595e7c31805a7adf405c5814ab
    sha256: ed52deda16e2638a72fcbc0fb1cac6b32ddc386455e61ee2f678dbae84fc68b6
  category: main
  optional: false
- name: hyperframe
  version: 6.1.0
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.9'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/hyperframe-6.1.0-pyhd8ed1ab_0.conda
  hash:
    md5: 8e6923fc12f1fe8f8c4e5c9f343256ac
    sha256: 77af6f5fe8b62ca07d09ac60127a30d9069fdc3c68d6b256754d0ffb1f7779f8
  category: main
  optional: false
- name: idna
  version: '3.19'
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.10'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/idna-3.19-pyhcf101f3_0.conda
  hash:
    md5: a39ae05027e9b707742e41b30d296b75
    sha256: 1c35a59c1545ad0fdaddf1fbde7bcfa6ef41a8d68c3a2b0b4a291be00676163e
  category: main
  optional: false
- name: lcms2
  version: '2.15'
  manager: conda
  platform: linux-64
  dependencies:
    libgcc-ng: '>=12'
    libjpeg-turbo: '>=2.1.5.1,<3.0a0'
    libtiff: '>=4.6.0,<4.8.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/lcms2-2.15-h7f713cb_2.conda
  hash:
    md5: 9ab79924a3760f85a799f21bc99bd655
    sha256: 9125833b3019bf29c4a20295665e7bc912de581086a53693f10709fae409a3b2
  category: main
  optional: false
- name: ld_impl_linux-64
  version: 2.46.1
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    zstd: '>=1.5.7,<1.6.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/ld_impl_linux-64-2.46.1-default_hbd61a6d_103.conda
  hash:
    md5: 2362c70e7e79827c32db35547d9c179b
    sha256: 901649b1edbe841fd4ee7e2d491a05184ed540eb01cdae506872f344babc1d28
  category: main
  optional: false
- name: lerc
  version: 4.2.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
    libstdcxx: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/lerc-4.2.0-hdb68285_0.conda
  hash:
    md5: fb9d356b1a57d6d54768be7ebd5fce09
    sha256: bf9fdebf55d8bc99d83531cdffda00703f4dc5f93a1a956768c147362c72feda
  category: main
  optional: false
- name: libblas
  version: 3.11.0
  manager: conda
  platform: linux-64
  dependencies:
    libopenblas: '>=0.3.34,<0.3.35.0a0,>=0.3.34,<1.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libblas-3.11.0-11_h4a7cf45_openblas.conda
  hash:
    md5: b8cce1486f3c62f33291d6318c193d0d
    sha256: d942e0c820d60a613a6f786d074f0820fb6343e3f1ccfb110b1d98b44fb75968
  category: main
  optional: false
- name: libcblas
  version: 3.11.0
  manager: conda
  platform: linux-64
  dependencies:
    libblas: 3.11.0
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libcblas-3.11.0-11_h0358290_openblas.conda
  hash:
    md5: 73a248c30811075059b5aeda766c2624
    sha256: f7d1bbdea61cf94ba219d17b2cb571a29830f8025385af799bff5a7ad1ef45e6
  category: main
  optional: false
- name: libdeflate
  version: '1.25'
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libdeflate-1.25-hd45a770_1.conda
  hash:
    md5: 40f9b31aa9cf007789867df0decd0492
    sha256: 82e134c8a08b1eed9a2ed8ab578b89aa1730dcde3dea8dd87645ed0637878e54
  category: main
  optional: false
- name: libexpat
  version: 2.8.5
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libexpat-2.8.5-hd2095e1_0.conda
  hash:
    md5: 72cfd2b95b0540247220b42f58a148d7
    sha256: 6de73033a7c5f712c9c5a54124e4581e025691029835e5bceaf10a333a7e7bc0
  category: main
  optional: false
- name: libffi
  version: 3.7.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libffi-3.7.0-h81df57d_1.conda
  hash:
    md5: 6525a0b06aa4fd390795f0740636a9dd
    sha256: c8c7583ef063bc3c430f1d48298e5ad24f796a35c22ed5b14183325825a61106
  category: main
  optional: false
- name: libfreetype
  version: 2.14.3
  manager: conda
  platform: linux-64
  dependencies:
    libfreetype6: '>=2.14.3'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libfreetype-2.14.3-ha770c72_2.conda
  hash:
    md5: f8054e759d0ddddaf34a5c8fedc900a1
    sha256: fb12ecb46c30d18d928c0e8fc346ab13b5f6fc8a9cacae4f2f4bb188782586f5
  category: main
  optional: false
- name: libfreetype6
  version: 2.14.3
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    libpng: '>=1.6.58,<1.7.0a0'
    libzlib: '>=1.3.2,<2.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libfreetype6-2.14.3-h5e6c136_2.conda
  hash:
    md5: b72a266a9317036fd0464cb98b027cd0
    sha256: ec607dd5445dd17ff6bf8b7fe6832e5504c226dd91d3aaea7ba83569808b0ce4
  category: main
  optional: false
- name: libgcc
  version: 16.2.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    _openmp_mutex: '>=4.5'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libgcc-16.2.0-ha9f2e26_7.conda
  hash:
    md5: 735629b400b70eeab21a2ba8f5b1c2ce
    sha256: e031634c3a928f9594eba868bc46ef5230d6571a364a0c63215b06c4563bfcea
  category: main
  optional: false
- name: libgcc-ng
  version: 16.2.0
  manager: conda
  platform: linux-64
  dependencies:
    libgcc: 16.2.0
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libgcc-ng-16.2.0-h69a702a_7.conda
  hash:
    md5: 2005515ac9340f816fb2ac7e83afe553
    sha256: 03b54d7008de080a17cc2174b0e4acd6d06e1c981b2eb19846f46d8f59966034
  category: main
  optional: false
- name: libgfortran
  version: 16.2.0
  manager: conda
  platform: linux-64
  dependencies:
    libgfortran5: 16.2.0
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libgfortran-16.2.0-h69a702a_7.conda
  hash:
    md5: 3a8d285f5f22138ef826ad54cf267e73
    sha256: 9682ae4dd11487e10b904b3cb3ab6379cad25233d45fdfdf90d54349df244494
  category: main
  optional: false
- name: libgfortran5
  version: 16.2.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=16.2.0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libgfortran5-16.2.0-h6b99dfc_7.conda
  hash:
    md5: 7719ed7be38ad8c492c4bd5cc2bce0c4
    sha256: 04dbab12c925b92977bb835dd2f5eda413607afa79f95a554e5a04b07a380322
  category: main
  optional: false
- name: libhwloc
  version: 2.13.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
    libstdcxx: '>=14'
    libxml2: ''
    libxml2-16: '>=2.14.6'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libhwloc-2.13.0-default_he001693_1000.conda
  hash:
    md5: c197985b58bc813d26b42881f0021c82
    sha256: 5041d295813dfb84652557839825880aae296222ab725972285c5abe3b6e4288
  category: main
  optional: false
- name: libiconv
  version: '1.18'
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libiconv-1.18-h0cb94f2_3.conda
  hash:
    md5: f92233bf33e24a25668bb2119e2c51f9
    sha256: f943117edb9cd4d9c61cc972eee5a34291dc55ea7a6e9e38da104995841cbcb6
  category: main
  optional: false
- name: libjpeg-turbo
  version: 2.1.5.1
  manager: conda
  platform: linux-64
  dependencies:
    libgcc-ng: '>=12'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libjpeg-turbo-2.1.5.1-hd590300_1.conda
  hash:
    md5: 323e90742f0f48fc22bea908735f55e6
    sha256: 0ef7378818c6d5b407692d02556c32e2f6af31c7542bca5160d0b92a59427fb5
  category: main
  optional: false
- name: liblapack
  version: 3.11.0
  manager: conda
  platform: linux-64
  dependencies:
    libblas: 3.11.0
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/liblapack-3.11.0-11_h47877c9_openblas.conda
  hash:
    md5: 5622a13917855ce4b953b9e655cf9262
    sha256: 1ad3f43c9319ef398a8ef45989f4903a06e3965b51e77fc669a4c894168a8411
  category: main
  optional: false
- name: liblzma
  version: 5.8.3
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/liblzma-5.8.3-hb03c661_1.conda
  hash:
    md5: 1390b7c5ac0b1d8e447bc5efa6d3c8c2
    sha256: 9787df8c22a59c9a70d3e5a10db9ad663485e75e9ccc3f09bd092cb7b95e0dab
  category: main
  optional: false
- name: liblzma-devel
  version: 5.8.3
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
    liblzma: 5.8.3
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/liblzma-devel-5.8.3-hb03c661_1.conda
  hash:
    md5: 6d83d6a332c19424e9e66b69b180ec11
    sha256: adef6e8b60afb684110b06b5310977c6836e1c923ce3ec199f45c0f000b42f20
  category: main
  optional: false
- name: libnsl
  version: 2.0.1
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=13'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libnsl-2.0.1-hb9d3cd8_1.conda
  hash:
    md5: d864d34357c3b65a4b731f78c0801dc4
    sha256: 927fe72b054277cde6cb82597d0fcf6baf127dcbce2e0a9d8925a68f1265eef5
  category: main
  optional: false
- name: libopenblas
  version: 0.3.34
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    libgfortran: ''
    libgfortran5: '>=15.3.0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libopenblas-0.3.34-pthreads_hf13c14d_2.conda
  hash:
    md5: 7e19fcd73d7f0997d3cb3326d2586a86
    sha256: 69a722751e14eab2eb3bfdcb9acb1187afbd962b0c49b48d829341e0f6787f60
  category: main
  optional: false
- name: libpng
  version: 1.6.59
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    libzlib: '>=1.3.2,<2.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libpng-1.6.59-h922cc85_0.conda
  hash:
    md5: 8c9caf742a485ac688ffa88bbadbf0be
    sha256: c7381be8ef713501f6cd2f5ad473e401f2edeaec3c46788296b8dbf0de165e15
  category: main
  optional: false
- name: libprotobuf
  version: 3.21.12
  manager: conda
  platform: linux-64
  dependencies:
    libgcc-ng: '>=12'
    libstdcxx-ng: '>=12'
    libzlib: '>=1.2.13,<2.0.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libprotobuf-3.21.12-hfc55251_2.conda
  hash:
    md5: e3a7d4ba09b8dc939b98fef55f539220
    sha256: 2df8888c51c23dedc831ba4378bad259e95c3a20a6408f54926a6a6f629f6153
  category: main
  optional: false
- name: libsqlite
  version: 3.54.1
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    libzlib: '>=1.3.2,<2.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libsqlite-3.54.1-h0737f62_100.conda
  hash:
    md5: 5fdfd335c3d653e41c1eea1353d827d0
    sha256: 107ba2f9134b45a6fdaf8d2485f432e3a643fdfaf711a325d0c9139b580b3523
  category: main
  optional: false
- name: libstdcxx
  version: 16.2.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: 16.2.0
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libstdcxx-16.2.0-h934c35e_7.conda
  hash:
    md5: 9b6707e0caca917fa6ea9ee473f37a5d
    sha256: fa7018298629fc429971fffd6ecba3d27a7b02e4e890d6a93ea01ffebe8cb745
  category: main
  optional: false
- name: libstdcxx-ng
  version: 16.2.0
  manager: conda
  platform: linux-64
  dependencies:
    libstdcxx: 16.2.0
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libstdcxx-ng-16.2.0-hdf11a46_7.conda
  hash:
    md5: 25a23bde5e26d548374f3e02b4669670
    sha256: 337f481db36cc357884f05f404ccd1b3a7e0fc1ee48ec5c884e4281d213bc863
  category: main
  optional: false
- name: libtiff
  version: 4.6.0
  manager: conda
  platform: linux-64
  dependencies:
    lerc: '>=4.0.0,<5.0a0'
    libdeflate: '>=1.19,<1.26.0a0'
    libgcc-ng: '>=12'
    libjpeg-turbo: '>=2.1.5.1,<3.0a0'
    libstdcxx-ng: '>=12'
    libwebp-base: '>=1.3.2,<2.0a0'
    libzlib: '>=1.2.13,<2.0.0a0'
    xz: '>=5.2.6,<6.0a0'
    zstd: '>=1.5.5,<1.6.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libtiff-4.6.0-h29866fb_1.conda
  hash:
    md5: 4e9afd30f4ccb2f98645e51005f82236
    sha256: 16f70e3170b9acb5b5a9e7fe60fd9b1104c946e165a48882ebf38ecb7978e980
  category: main
  optional: false
- name: libuuid
  version: 2.42.4
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libuuid-2.42.4-hcfc3c73_0.conda
  hash:
    md5: 54a948337e66706380ff24d6b5fde63f
    sha256: f34b8d1de9a2bf62476d8608057d9b8a918d97444236dc53a47128f2fae79041
  category: main
  optional: false
- name: libwebp-base
  version: 1.6.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libwebp-base-1.6.0-hd42ef1d_1.conda
  hash:
    md5: 9332b53d0ea93c5d39e33be03a0c611a
    sha256: 8415001414f488c85b72b9d8cc2071dfb3981a47bc3c8eb56ef91a57d12eae7f
  category: main
  optional: false
- name: libxcb
  version: '1.15'
  manager: conda
  platform: linux-64
  dependencies:
    libgcc-ng: '>=12'
    pthread-stubs: ''
    xorg-libxau: ''
    xorg-libxdmcp: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libxcb-1.15-h0b41bf4_0.conda
  hash:
    md5: 33277193f5b92bad9fdd230eb700929c
    sha256: a670902f0a3173a466c058d2ac22ca1dd0df0453d3a80e0212815c20a16b0485
  category: main
  optional: false
- name: libxcrypt
  version: 4.4.38
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libxcrypt-4.4.38-h280c20c_0.conda
  hash:
    md5: f7a7ff5a6ab331e037abd34f379a631d
    sha256: f7e9292dd219a6435bbb1223da9586c3e70d66d169c5a92f08db3f2127df04e9
  category: main
  optional: false
- name: libxml2
  version: 2.15.4
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    libiconv: '>=1.18,<2.0a0'
    liblzma: '>=5.8.3,<6.0a0'
    libxml2-16: 2.15.4
    libzlib: '>=1.3.2,<2.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libxml2-2.15.4-ha7a5771_1.conda
  hash:
    md5: 7c2fba53903a27aeb56a410a9510774b
    sha256: ef0f51a53d5f5d8a0aa8a71115a36b1bb3cd3ac95d65ced2cbfec7f1f08229b0
  category: main
  optional: false
- name: libxml2-16
  version: 2.15.4
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    libiconv: '>=1.18,<2.0a0'
    liblzma: '>=5.8.3,<6.0a0'
    libzlib: '>=1.3.2,<2.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libxml2-16-2.15.4-hbdfff7e_1.conda
  hash:
    md5: 36e109ff64ea3bc459fdf0bfad9dd21b
    sha256: 642d5d650a5f877a13ca60b720ae88643a145a30fb7a1065fd96c370595a5e2c
  category: main
  optional: false
- name: libzlib
  version: 1.3.2
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libzlib-1.3.2-h25fd6f3_3.conda
  hash:
    md5: 0de0122d9570a8ab637c6b73db268389
    sha256: eb8a0db0aa570124f7d2a93d7c7f596e3390df5e047818d873baad32985fc736
  category: main
  optional: false
- name: lightning-utilities
  version: 0.15.3
  manager: conda
  platform: linux-64
  dependencies:
    packaging: '>=17.1'
    python: '>=3.10'
    setuptools: ''
    typing_extensions: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/lightning-utilities-0.15.3-pyhd8ed1ab_0.conda
  hash:
    md5: 237d294ca3acd678f590f1754e090802
    sha256: 97dcff433510cfb92f775f6c5da4e18d19ff70d8921187dae0725158946fb3e5
  category: main
  optional: false
- name: llvm-openmp
  version: 23.1.3
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/llvm-openmp-23.1.3-h7148c6a_1.conda
  hash:
    md5: fd3aa819acbe2a94a3c332cfdab0799a
    sha256: 250d9e8413c3e45a97626e03125fcce2c172b41bcb8e6226717c467d6e9327c9
  category: main
  optional: false
- name: mkl
  version: 2022.2.1
  manager: conda
  platform: linux-64
  dependencies:
    _openmp_mutex: '*,>=4.5'
    llvm-openmp: '>=18.1.8'
    tbb: 2021.*
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/mkl-2022.2.1-h6508926_16999.tar.bz2
  hash:
    md5: 0bc81ce33d4d943c76b5145d8503fe21
    sha256: 50e4a5bad6228f73c57d94145c5f3c7faa1be605a7704a801fcc3106e7512798
  category: main
  optional: false
- name: ncurses
  version: '6.6'
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/ncurses-6.6-hdb14827_1.conda
  hash:
    md5: ee6c0cd80a60961a1f48aa3e0b91f986
    sha256: 5d46557214ed184381dafe835b7c94a474a1c3b307a08a250b1ea4779b44ffb3
  category: main
  optional: false
- name: numpy
  version: 1.24.4
  manager: conda
  platform: linux-64
  dependencies:
    libblas: '>=3.9.0,<4.0a0'
    libcblas: '>=3.9.0,<4.0a0'
    libgcc-ng: '>=12'
    liblapack: '>=3.9.0,<4.0a0'
    libstdcxx-ng: '>=12'
    python: '>=3.10,<3.11.0a0'
    python_abi: 3.10.*
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/numpy-1.24.4-py310ha4c1d20_0.conda
  hash:
    md5: 6fedacfc835e461b4c37fd8e73712753
    sha256: 99d21a8b6c5777320257a74b61f5be3be9f6cb58625265ccb50bd0bddebe3917
  category: main
  optional: false
- name: openjpeg
  version: 2.5.2
  manager: conda
  platform: linux-64
  dependencies:
    libgcc-ng: '>=12'
    libpng: '>=1.6.43,<1.7.0a0'
    libstdcxx-ng: '>=12'
    libtiff: '>=4.6.0,<4.8.0a0'
    libzlib: '>=1.2.13,<2.0.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/openjpeg-2.5.2-h488ebb8_0.conda
  hash:
    md5: 7f2e286780f072ed750df46dc2631138
    sha256: 5600a0b82df042bd27d01e4e687187411561dfc11cc05143a08ce29b64bf2af2
  category: main
  optional: false
- name: openssl
  version: 3.6.5
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    ca-certificates: ''
    libgcc: '>=15'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/openssl-3.6.5-h781a0a9_0.conda
  hash:
    md5: 5a51a2ea653f120240b1a9bf76e0aae9
    sha256: 9c1533f1cf784f0e250919c0c9762d0b0e6bc727a79290ffb7cea1ceca1d038c
  category: main
  optional: false
- name: packaging
  version: '26.3'
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.9'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/packaging-26.3-pyhc364b38_0.conda
  hash:
    md5: 936687ed80f295a1f5dbcf8bd34c252c
    sha256: c432626b16768b8dab228bfb706f7060c2d462a21c516d240f68f2f902b5a044
  category: main
  optional: false
- name: pillow
  version: 10.0.1
  manager: conda
  platform: linux-64
  dependencies:
    freetype: '>=2.12.1,<3.0a0'
    lcms2: '>=2.15,<3.0a0'
    libgcc-ng: '>=12'
    libjpeg-turbo: '>=2.1.5.1,<3.0a0'
    libtiff: '>=4.6.0,<4.8.0a0'
    libwebp-base: '>=1.3.2,<2.0a0'
    libxcb: '>=1.15,<1.16.0a0'
    libzlib: '>=1.2.13,<2.0.0a0'
    openjpeg: '>=2.5.0,<3.0a0'
    python: '>=3.10,<3.11.0a0'
    python_abi: 3.10.*
    tk: '>=8.6.12,<8.7.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/pillow-10.0.1-py310h29da1c1_1.conda
  hash:
    md5: 8e93b1c69cddf89fd412178d3d418bae
    sha256: 4c18593b1b90299e0f1f7a279ccce6dbe0aba694758ee039c0850e0119d3b3e8
  category: main
  optional: false
- name: pip
  version: 26.2.1
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.10,<3.13.0a0'
    setuptools: ''
    wheel: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/pip-26.2.1-pyh8b19718_0.conda
  hash:
    md5: 77b6cf3b0689d9fc68561df0db9b856d
    sha256: c205bae42eb11b364fe3663a817cbcbc20a8ef544c6b2ff6f391013487117259
  category: main
  optional: false
- name: pthread-stubs
  version: '0.4'
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/pthread-stubs-0.4-h7cc23a3_1004.conda
  hash:
    md5: bb66b610707b811e3c65181a6431e7a8
    sha256: 4a44fd00ea73b79ca2c89b0727b9ccf61c506ead71e67a9abfa4c590042b5a4a
  category: main
  optional: false
- name: pysocks
  version: 1.7.1
  manager: conda
  platform: linux-64
  dependencies:
    __unix: ''
    python: '>=3.9'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/pysocks-1.7.1-pyha55dd90_7.conda
  hash:
    md5: 461219d1a5bd61342293efa2c0c90eac
    sha256: ba3b032fa52709ce0d9fd388f63d330a026754587a2f461117cac9ab73d8d0d8
  category: main
  optional: false
- name: python
  version: 3.10.22
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    bzip2: '>=1.0.8,<2.0a0'
    ld_impl_linux-64: '>=2.36.1'
    libexpat: '>=2.8.5,<3.0a0'
    libffi: '>=3.4,<4.0a0'
    libgcc: '>=14'
    liblzma: '>=5.8.3,<6.0a0'
    libnsl: '>=2.0.1,<2.1.0a0'
    libsqlite: '>=3.53.4,<4.0a0'
    libuuid: '>=2.42.4,<3.0a0'
    libxcrypt: '>=4.4.38'
    libzlib: '>=1.3.2,<2.0a0'
    ncurses: '>=6.6,<7.0a0'
    openssl: '>=3.5.9,<4.0a0'
    pip: ''
    readline: '>=8.3,<9.0a0'
    tk: '>=8.6.13,<8.7.0a0'
    tzdata: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/python-3.10.22-h267e890_0_cpython.conda
  hash:
    md5: 4dd10eb73930c39aa7bc48b979fa24e0
    sha256: 819fa140a71ab005c448bf164eb182f91610b50f0bffca5b0b94cb6773c5e2f4
  category: main
  optional: false
- name: python-gil
  version: 3.10.21
  manager: conda
  platform: linux-64
  dependencies:
    cpython: 3.10.21.*
    python_abi: '*'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/python-gil-3.10.21-hd8ed1ab_0.conda
  hash:
    md5: 7bacefa3103d43bc71fd02252df097f9
    sha256: 1335043b432732657a7259095da85cb9357bd93736a956a2466fc668d2dba46e
  category: main
  optional: false
- name: python_abi
  version: '3.10'
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/python_abi-3.10-9_cp310.conda
  hash:
    md5: 3bb52811c66f1f07377537cc82ccb093
    sha256: 24e01bf97a2f5e608ef2d35547bba12281b5f1c8efecfcfd3447c43abc01342b
  category: main
  optional: false
- name: pytorch
  version: 1.13.1
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    _openmp_mutex: '>=4.5'
    libcblas: '>=3.9.0,<4.0a0'
    libgcc-ng: '>=12'
    libprotobuf: '>=3.21.12,<3.22.0a0'
    libstdcxx-ng: '>=12'
    mkl: '>=2022.2.1,<2023.0a0'
    numpy: '>=1.21.6,<2.0a0'
    python: '>=3.10,<3.11.0a0'
    python_abi: 3.10.*
    sleef: '>=3.5.1,<4.0a0'
    typing_extensions: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/pytorch-1.13.1-cpu_py310hd11e9c7_1.conda
  hash:
    md5: 2ec357798ad423adb82769e4f6f9e4bc
    sha256: bc36f97f1dc38754ade6c5dd157ed025e8e6d658e29f0ab7be140eb702cd96ad
  category: main
  optional: false
- name: pytorch-lightning
  version: 2.0.3
  manager: conda
  platform: linux-64
  dependencies:
    fsspec: '>2021.06.0'
    lightning-utilities: '>=0.7.0'
    numpy: '>=1.17.2'
    packaging: '>=17.1'
    python: '>=3.8'
    pytorch: '>=1.11.0'
    pyyaml: '>=5.4'
    requests: ''
    torchmetrics: '>=0.7.0'
    tqdm: '>=4.57.0'
    typing_extensions: '>=4.0.0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/pytorch-lightning-2.0.3-pyhd8ed1ab_0.conda
  hash:
    md5: 97138eb8783fa54884216a6562413736
    sha256: d2b5fbd636393c71dfc07ce5a15eb36285b01aaa34453b3fd8b9b26f0fa5b689
  category: main
  optional: false
- name: pyyaml
  version: 6.0.3
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
    python: '>=3.10,<3.11.0a0'
    python_abi: 3.10.*
    yaml: '>=0.2.5,<0.3.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/pyyaml-6.0.3-py310h3406613_1.conda
  hash:
    md5: 2160894f57a40d2d629a34ee8497795f
    sha256: f23de6cc72541c6081d3d27482dbc9fc5dd03be93126d9155f06d0cf15d6e90e
  category: main
  optional: false
- name: readline
  version: '8.3'
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    ncurses: '>=6.6,<7.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/readline-8.3-hd6e31c0_1.conda
  hash:
    md5: 69c01c781e7c8190bbdaf79e3848c5ca
    sha256: 01b3fe073a66e321970d09e04b388708f8cbdca5cdfbfcb7c9eeb470ad10383d
  category: main
  optional: false
- name: requests
  version: 2.34.2
  manager: conda
  platform: linux-64
  dependencies:
    certifi: '>=2023.5.7'
    charset-normalizer: '>=2,<4'
    idna: '>=2.5,<4'
    python: '>=3.10'
    urllib3: '>=1.26,<3'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/requests-2.34.2-pyhcf101f3_0.conda
  hash:
    md5: 4a85203c1d80c1059086ae860836ffb9
    sha256: 1715246b19c9f85ee022933b4845f2fc14ac9184981b7b7d9b728bec8e9588da
  category: main
  optional: false
- name: setuptools
  version: 69.5.1
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.8'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/setuptools-69.5.1-pyhd8ed1ab_0.conda
  hash:
    md5: 7462280d81f639363e6e63c81276bd9e
    sha256: 72d143408507043628b32bed089730b6d5f5445eccc44b59911ec9f262e365e7
  category: main
  optional: false
- name: sleef
  version: 3.9.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    _openmp_mutex: '>=4.5'
    libgcc: '>=14'
    libstdcxx: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/sleef-3.9.0-ha0421bc_0.conda
  hash:
    md5: e8a0b4f5e82ecacffaa5e805020473cb
    sha256: 57afc2ab5bdb24cf979964018dddbc5dfaee130b415e6863765e45aed2175ee4
  category: main
  optional: false
- name: sniffio
  version: 1.3.1
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.10'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/sniffio-1.3.1-pyhd8ed1ab_2.conda
  hash:
    md5: 03fe290994c5e4ec17293cfb6bdce520
    sha256: dce518f45e24cd03f401cb0616917773159a210c19d601c5f2d4e0e5879d30ad
  category: main
  optional: false
- name: tbb
  version: 2021.13.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
    libhwloc: '>=2.13.0,<2.13.1.0a0'
    libstdcxx: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/tbb-2021.13.0-hb700be7_6.conda
  hash:
    md5: 16919c1c85abeee1f6cf4f429752ff55
    sha256: b3960446ee3d63106807c7fd7681ee9b19bc416aabd199e2a4b96fe89714c3bb
  category: main
  optional: false
- name: timm
  version: 0.6.13
  manager: conda
  platform: linux-64
  dependencies:
    huggingface_hub: ''
    python: '>=3.6'
    pytorch: '>=1.7'
    pyyaml: ''
    torchvision: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/timm-0.6.13-pyhd8ed1ab_0.conda
  hash:
    md5: 932487772a92757d114d9a03404ff523
    sha256: de560ec091e5e88cf5ca57c1e4febb9d082ba861767365087630b0bfdfeb13c0
  category: main
  optional: false
- name: tk
  version: 8.6.13
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    libzlib: '>=1.3.2,<2.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/tk-8.6.13-noxft_h1df4ec4_4.conda
  hash:
    md5: 676a2f9b1c4fcf57b70aa5c65f6c60d0
    sha256: a1a241d172c1ccab067ba245206dd048bc3c2d1b84504b53c9468e99adfc16a1
  category: main
  optional: false
- name: torchmetrics
  version: 1.5.2
  manager: conda
  platform: linux-64
  dependencies:
    lightning-utilities: '>=0.8.0'
    numpy: '>1.20.0'
    packaging: '>17.1'
    python: '>=3.9'
    pytorch: '>=1.10.0'
    setuptools: ''
    typing_extensions: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/torchmetrics-1.5.2-pyhd8ed1ab_1.conda
  hash:
    md5: 0d697af12dcaf07dfc06901b08b29ffd
    sha256: e2b27c6b310375ed7d540005765886452384bd79574cc4a61fa685a841c5ec0e
  category: main
  optional: false
- name: torchvision
  version: 0.14.1
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc-ng: '>=12'
    libjpeg-turbo: '>=2.1.5.1,<3.0a0'
    libpng: '>=1.6.39,<1.7.0a0'
    libstdcxx-ng: '>=12'
    numpy: '>=1.21.6,<2.0a0'
    pillow: '>=5.3.0,!=8.3.0,!=8.3.1'
    python: '>=3.10,<3.11.0a0'
    python_abi: 3.10.*
    pytorch: '>=1.13.1,<1.14.0a0'
    requests: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/torchvision-0.14.1-cpu_py310hd3d2ac3_1.conda
  hash:
    md5: 50b21b54e268834b9fbf81c40950d172
    sha256: 0e48cc1eb3ea68f57311c9248fa2b24ae14cc7e86eb0cd3edea75a7cc08f9f17
  category: main
  optional: false
- name: tqdm
  version: 4.70.0
  manager: conda
  platform: linux-64
  dependencies:
    __unix: ''
    python: '>=3.10'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/tqdm-4.70.0-pyh8f84b5b_0.conda
  hash:
    md5: 00953c3b729e03b0ae21f49fdf3441bb
    sha256: a4d9e9da15b13f1ab047e7db412e2ed564bc615832e80213cf129b973c3abf4a
  category: main
  optional: false
- name: typing_extensions
  version: 4.16.0
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.10'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/typing_extensions-4.16.0-pyhcf101f3_0.conda
  hash:
    md5: c70ad746c22219b9700931707482992c
    sha256: 2d888f90af0686044882c74193ec80a90ec1943145d94a7b1b048958acda1848
  category: main
  optional: false
- name: tzdata
  version: 2026c
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/tzdata-2026c-h151e31d_0.conda
  hash:
    md5: fcb489df604d100968b737f2cb6076c6
    sha256: b928c30ddcb0e3f544c6eade8352737e6e610e263276b90232db6a578ef899d8
  category: main
  optional: false
- name: urllib3
  version: 2.7.0
  manager: conda
  platform: linux-64
  dependencies:
    backports.zstd: '>=1.0.0'
    brotli-python: '>=1.2.0'
    h2: '>=4,<5'
    pysocks: '>=1.5.6,<2.0,!=1.5.7'
    python: '>=3.10'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/urllib3-2.7.0-pyhd8ed1ab_0.conda
  hash:
    md5: cbb88288f74dbe6ada1c6c7d0a97223e
    sha256: feff959a816f7988a0893201aa9727bbb7ee1e9cec2c4f0428269b489eb93fb4
  category: main
  optional: false
- name: wheel
  version: 0.48.0
  manager: conda
  platform: linux-64
  dependencies:
    packaging: '>=24.0'
    python: '>=3.10'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/wheel-0.48.0-pyhd8ed1ab_0.conda
  hash:
    md5: 9a2124517bfd5d792e0f7b86eefdfeb8
    sha256: ba64b29b6d418024cb565081a1799262cb2780d2534ff4c14f76aa858c4286cd
  category: main
  optional: false
- name: xorg-libxau
  version: 1.0.12
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/xorg-libxau-1.0.12-h7cc23a3_2.conda
  hash:
    md5: da33efee1a93603d92e06d4a2b68def6
    sha256: 3ec065b94554dc48a4ca582a960a5484bc166b26e83ce0954653e08d17e8bd53
  category: main
  optional: false
- name: xorg-libxdmcp
  version: 1.1.5
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/xorg-libxdmcp-1.1.5-h7cc23a3_2.conda
  hash:
    md5: eabfc45786244de252090cf8d55128a8
    sha256: 8a095df9bc1d2e50f2504ce8858a047ae29ea634aad6cc0b43298c63361da6d9
  category: main
  optional: false
- name: xz
  version: 5.8.3
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
    liblzma: 5.8.3
    liblzma-devel: 5.8.3
    xz-gpl-tools: 5.8.3
    xz-tools: 5.8.3
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/xz-5.8.3-ha02ee65_1.conda
  hash:
    md5: 36a079606b3aaf9d726211825f182452
    sha256: 547b2392d8f7b76efd4a0970946f6da2a1136ad5fe3dc936af81e02eb7181076
  category: main
  optional: false
- name: xz-gpl-tools
  version: 5.8.3
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
    liblzma: 5.8.3
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/xz-gpl-tools-5.8.3-ha02ee65_1.conda
  hash:
    md5: 137db930adb0b3c5407485e0e1a50cfa
    sha256: ed6dbec5e4f0f71e7ac629b90dc4c9fba38d194cc88eab891c29e461b408977a
  category: main
  optional: false
- name: xz-tools
  version: 5.8.3
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
    liblzma: 5.8.3
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/xz-tools-5.8.3-hb03c661_1.conda
  hash:
    md5: 10d693a2db6e8339e4eebcb3a3dae88d
    sha256: c74fa3eddd3ea648456517948f85068d8a07acad7752fd83c7e95b6cebb7114a
  category: main
  optional: false
- name: yaml
  version: 0.2.5
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/yaml-0.2.5-hebe6cf0_3.conda
  hash:
    md5: e741576fb8f89821ac7c1c537322a33d
    sha256: d164dfa75ecd538f6fd68765defcc06aa875bc697b9b215362d79a2a73125dd0
  category: main
  optional: false
- name: zstd
  version: 1.5.7
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libzlib: '>=1.3.2,<2.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/zstd-1.5.7-hb78ec9c_7.conda
  hash:
    md5: aa459086047c0e5e27023ab19f8cb86a
    sha256: 47d682b9f6d6ec9eb1a6e6c3e75ea6273e899e78fb7fc59f81d39745009fbc60
  category: main
  optional: false
- name: huggingface-hub
  version: 0.36.2
  manager: pip
  platform: linux-64
  dependencies:
    filelock: '*'
    fsspec: '>=2023.5.0'
    hf-xet: '>=1.1.3,<2.0.0'
    packaging: '>=20.9'
    pyyaml: '>=5.1'
    requests: '*'
    tqdm: '>=4.42.1'
    typing-extensions: '>=3.7.4.3'
  url: ${PIP_INDEX_URL}/huggingface-hub/huggingface_hub-0.36.2-py3-none-any.whl
  hash:
    sha256: 48f0c8eac16145dfce371e9d2d7772854a4f591bcb56c9cf548accf531d54270
  category: main
  optional: false
- name: regex
  version: 2026.9.29
  manager: pip
  platform: linux-64
  dependencies: {}
  url: ${PIP_INDEX_URL}/regex/regex-2026.9.29-cp310-cp310-manylinux2014_x86_64.manylinux_2_17_x86_64.manylinux_2_28_x86_64.whl
  hash:
    sha256: 4fb41211d2333eb930a51e0546a65999761cf1f572a4da56ef9b8a62966c06f2
  category: main
  optional: false
- name: safetensors
  version: 0.8.0
  manager: pip
  platform: linux-64
  dependencies: {}
  url: ${PIP_INDEX_URL}/safetensors/safetensors-0.8.0-cp310-abi3-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: fd6f3f93c9a0a7cc2788ee63fb763353d4bd2e89b0751bc78fcf7dda00bea774
  category: main
  optional: false
- name: tokenizers
  version: 0.13.3
  manager: pip
  platform: linux-64
  dependencies: {}
  url: ${PIP_INDEX_URL}/tokenizers/tokenizers-0.13.3-cp310-cp310-manylinux_2_17_x86_64.manylinux2014_x86_64.whl
  hash:
    sha256: a4d53976079cff8a033f778fb9adca2d9d69d009c02fa2d71a878b5f3963ed30
  category: main
  optional: false
- name: transformers
  version: 4.30.2
  manager: pip
  platform: linux-64
  dependencies:
    filelock: '*'
    huggingface-hub: '>=0.14.1,<1.0'
    numpy: '>=1.17'
    packaging: '>=20.0'
    pyyaml: '>=5.1'
    regex: '!=2019.12.17'
    requests: '*'
    safetensors: '>=0.3.1'
    tokenizers: '>=0.11.1,<0.11.3 || >0.11.3,<0.14'
    tqdm: '>=4.27'
  url: ${PIP_INDEX_URL}/transformers/transformers-4.30.2-py3-none-any.whl
  hash:
    sha256: c332e3a3097f9ed89ce556b403251235931c00237b8bc2d7adaa19d226c13f1d
  category: main
  optional: false
