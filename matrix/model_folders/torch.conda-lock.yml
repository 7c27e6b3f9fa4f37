# Made by `xcompat env lock` with conda-lock. Do not edit.
# The variables in each url stand for the registries of your own conda and pip configuration.
# `xcompat env lock --export FILE` fills them in, for other tools.
version: 1
metadata:
  content_hash:
    linux-64: 61b496e6318461502a271338635f12d60d33fdb6a039f99f5248605b6eb6276a
  channels:
  - url: conda-forge
    used_env_vars: []
  platforms:
  - linux-64
  sources:
  - torch.yml
  custom_metadata:
    xcompat_spec_sha256: 7b9c41d0bbbf31544cc2d2afa763243f7c5403081b201588b8748317a7e10e9d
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
- name: cpython
  version: 3.11.17
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.11,<3.12.0a0'
    python_abi: '*'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/cpython-3.11.17-py311hd8ed1ab_2.conda
  hash:
    md5: 38d49d6f7c2de06e3436729007af700d
    sha256: 1c59629c8936b9f8d619e97bcc55515326faadcc831d5183fb95c7ce427ca68e
  category: main
  optional: false
- name: filelock
  version: 4.2.0
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.11'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/filelock-4.2.0-pyhd8ed1ab_0.conda
  hash:
    md5: 46429a2b4fd06a71dbc4ff6cbebc969d
    sha256: d403ff057b7b3368008636a2695b579a6e3afbfc6c08af62fe3bf33394a212ce
  category: main
  optional: false
- name: fmt
  version: 12.1.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
    libstdcxx: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/fmt-12.1.0-h76c4fd7_1.conda
  hash:
    md5: a70bb6d42ad121aef456e0007e92bed6
    sha256: 25d14a197601fdd616f2e501431b52887e69b31e7defbc1679381d718357ceb7
  category: main
  optional: false
- name: fsspec
  version: 2026.9.0
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.11'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/fsspec-2026.9.0-pyhd8ed1ab_0.conda
  hash:
    md5: 42de5cd170647599a84f468a42fabb89
    sha256: 7d17272012e7479ba58f8a72b522d3e88e6837a04a111a278ff417aa82364255
  category: main
  optional: false
- name: giflib
  version: 6.1.3
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/giflib-6.1.3-hebe6cf0_2.conda
  hash:
    md5: 07bdd65afe03df3fb5dbcaa8257c64a3
    sha256: 917c3a622c3870f822d25a882f1856e757d91e31a3dd52a499849a392ca865d2
  category: main
  optional: false
- name: gmp
  version: 6.3.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
    libstdcxx: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/gmp-6.3.0-hfd2156b_3.conda
  hash:
    md5: 576e32739f323438bf69ab006c21be7b
    sha256: f36c336efc874f346a53a9011f67e997f9faac505562cc18c13b6d399cfe61c7
  category: main
  optional: false
- name: gmpy2
  version: 2.3.2
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    gmp: '>=6.3.0,<7.0a0'
    libgcc: '>=15'
    mpc: '>=1.4.0,<2.0a0'
    mpfr: '>=4.2.2,<5.0a0'
    python: ''
    python_abi: 3.11.*
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/gmpy2-2.3.2-py311hbc40be8_0.conda
  hash:
    md5: 3666445fa6ad3a9e8b5ecba31b9767aa
    sha256: 56f42751a9d9bdeae4873d16b12ba7eb66ec81275c9ba6e59fd6f9cfa9831318
  category: main
  optional: false
- name: jinja2
  version: 3.1.6
  manager: conda
  platform: linux-64
  dependencies:
    markupsafe: '>=2.0'
    python: '>=3.10'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/jinja2-3.1.6-pyhcf101f3_1.conda
  hash:
    md5: 04558c96691bed63104678757beb4f8d
    sha256: fc9ca7348a4f25fed2079f2153ecdcf5f9cf2a0bc36c4172420ca09e1849df7b
  category: main
  optional: false
- name: lcms2
  version: 2.19.1
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    libjpeg-turbo: '>=3.2.0,<4.0a0'
    libtiff: '>=4.7.2,<4.8.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/lcms2-2.19.1-h9073bf1_3.conda
  hash:
    md5: 596464faa06e0b656b35416188ef9bba
    sha256: 03e675b9adaf235aab880e4133c72f4830e87bc7da2df59d6194771612239b22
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
- name: libabseil
  version: '20260526.0'
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
    libstdcxx: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libabseil-20260526.0-cxx17_h0dc7533_3.conda
  hash:
    md5: d224f3a53f55029366c73161f15461fb
    sha256: 24708450d80f4d542fc357c941909446e0b6caffb8baca478a0da1f74820e688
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
- name: libjpeg-turbo
  version: 3.2.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libjpeg-turbo-3.2.0-hb03c661_1.conda
  hash:
    md5: 898d1c9793eaa52efc4727bd84d2e39a
    sha256: bba8538e6538ed58a8479b332337b96986561f975d06cfa2039a016c2d246ee4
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
    _openmp_mutex: '*,>=4.5'
    libgcc: '>=15'
    libgfortran: ''
    libgfortran5: '>=15.3.0'
    llvm-openmp: '>=23.1.1'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libopenblas-0.3.34-openmp_h156ec52_2.conda
  hash:
    md5: 85d0ace74af50f6eea7010679eacb59a
    sha256: dbcd501070d124ee7e02740e5483e2e83158ab4a0cabfc65fb4253e0168ff428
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
  version: 7.35.1
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libabseil: '*,>=20260526.0,<20260527.0a0'
    libgcc: '>=15'
    libstdcxx: '>=15'
    libzlib: '>=1.3.2,<2.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libprotobuf-7.35.1-h622638d_3.conda
  hash:
    md5: fd307b61cceb36fdca38e1718bdb2893
    sha256: 37c51fbc936a6bb8bf5f67c8f056edacaaa41e8603738bc8a4dee186292bb114
  category: main
  optional: false
- name: libpython
  version: 3.11.17
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libpython-3.11.17-ha57cdbe_2_cpython.conda
  hash:
    md5: cb04e9b70b164bd183486d383730cd02
    sha256: 0ea77899926834769e1878e319615d1af1735127941456a646aa255f0b09043b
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
- name: libtiff
  version: 4.7.2
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    lerc: '>=4.2.0,<5.0a0'
    libdeflate: '>=1.25,<1.26.0a0'
    libgcc: '>=15'
    libjpeg-turbo: '>=3.2.0,<4.0a0'
    liblzma: '>=5.8.3,<6.0a0'
    libstdcxx: '>=15'
    libwebp-base: '>=1.6.0,<2.0a0'
    libzlib: '>=1.3.2,<2.0a0'
    zstd: '>=1.5.7,<1.6.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libtiff-4.7.2-hcc2c06a_1.conda
  hash:
    md5: 0907d876f460ebc941ae590338b6102f
    sha256: 10e125da82ca93e09191e66e5a94d566b2cf8d4024e2a0db3a9114297447e0d9
  category: main
  optional: false
- name: libtorch
  version: 2.13.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    _openmp_mutex: '*,>=4.5'
    fmt: '>=12.1.0,<12.2.0a0'
    libabseil: '*,>=20260526.0,<20260527.0a0'
    libblas: '>=3.9.0,<4.0a0'
    libcblas: '>=3.9.0,<4.0a0'
    libgcc: '>=14'
    liblapack: '>=3.9.0,<4.0a0'
    libprotobuf: '>=7.35.1,<7.35.2.0a0'
    libstdcxx: '>=14'
    libuv: '>=1.52.1,<2.0a0'
    libzlib: '>=1.3.2,<2.0a0'
    llvm-openmp: '>=22.1.8'
    onednn: '>=3.12,<4.0a0'
    pybind11-abi: '11'
    sleef: '>=3.9.0,<4.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libtorch-2.13.0-cpu_generic_h192dfd4_1.conda
  hash:
    md5: f5aca7581745290c62035889a45508ef
    sha256: 27e09ba26a8885947ce5076df5a65f1e76b0b236b7ae0da9ca6c338e0bb8ae46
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
- name: libuv
  version: 1.52.1
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=14'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libuv-1.52.1-h280c20c_1.conda
  hash:
    md5: 01c4ed87826af55996768af6dbc936b4
    sha256: 67761d0206f84140047a367eaf9befe03a7e157a29ee25aee0047b40801cc6b6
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
  version: 1.17.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    pthread-stubs: ''
    xorg-libxau: '>=1.0.12,<2.0a0'
    xorg-libxdmcp: '>=1.1.5,<2.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/libxcb-1.17.0-hb83e432_2.conda
  hash:
    md5: 61f0ffba9161cbb3a77722869b21e4bb
    sha256: 7b49e6fd2a584b7f072943e6adf4149677af5121246975278804782d37752837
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
- name: markupsafe
  version: 3.0.4
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    python: ''
    python_abi: 3.11.*
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/markupsafe-3.0.4-py311h364832d_1.conda
  hash:
    md5: 34baa7315936ae51248b07a9a0ce954d
    sha256: b751f3c1f1a562eaf7a5896c3789be96e5dd30384cf2b8bcbf9f4a76941eb1a6
  category: main
  optional: false
- name: mpc
  version: 1.4.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    gmp: '>=6.3.0,<7.0a0'
    libgcc: '>=15'
    mpfr: '>=4.2.2,<5.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/mpc-1.4.0-ha2cb11d_1.conda
  hash:
    md5: f0f6c8691a9ed4099d1f287a444e251a
    sha256: 3d56733fe0f44159787ad086d5e7bdab8b69e6a5a9b6b873a8beb3519f3d8d07
  category: main
  optional: false
- name: mpfr
  version: 4.2.2
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    gmp: '>=6.3.0,<7.0a0'
    libgcc: '>=15'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/mpfr-4.2.2-ha2cb11d_1.conda
  hash:
    md5: 7dcc10f6c0bc3596d5519a710a84dfd4
    sha256: 0be79ef2ee536e0c5d3ddb4a52bbae9f26d08560623299f33db2f4c4a17c525a
  category: main
  optional: false
- name: mpmath
  version: 1.4.1
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.10'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/mpmath-1.4.1-pyhd8ed1ab_0.conda
  hash:
    md5: 2e81b32b805f406d23ba61938a184081
    sha256: 5bbf2f8179ec43d34d67ca8e4989d216c1bdb4b749fe6cb40e86ebf88c1b5300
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
- name: networkx
  version: 3.6.1
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.11'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/networkx-3.6.1-pyhcf101f3_0.conda
  hash:
    md5: a2c1eeadae7a309daed9d62c96012a2b
    sha256: f6a82172afc50e54741f6f84527ef10424326611503c64e359e25a19a8e4c1c6
  category: main
  optional: false
- name: nomkl
  version: '1.0'
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/nomkl-1.0-h5ca1d4c_0.tar.bz2
  hash:
    md5: 9a66894dfd07c4510beb6b3f9672ccc0
    sha256: d38542a151a90417065c1a234866f97fd1ea82a81de75ecb725955ab78f88b4b
  category: main
  optional: false
- name: numpy
  version: 2.4.6
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libblas: '>=3.9.0,<4.0a0'
    libcblas: '>=3.9.0,<4.0a0'
    libgcc: '>=14'
    liblapack: '>=3.9.0,<4.0a0'
    libstdcxx: '>=14'
    python: ''
    python_abi: 3.11.*
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/numpy-2.4.6-py311h2e04523_0.conda
  hash:
    md5: 5d4e35d7097b88c8b1455ef9f6ddf511
    sha256: 8e8fb64c1a51282e8940d57d116aec54a4d66da59594973ae9c0b35d419b9a81
  category: main
  optional: false
- name: onednn
  version: 3.13.4
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.28,<3.0.a0'
    libgcc: '>=15'
    libstdcxx: '>=15'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/onednn-3.13.4-omp_h64ed1e9_0.conda
  hash:
    md5: 474f6631d8b9c50f26ee383d6a155a7b
    sha256: 9fd0ca36c2983d40bc07b14eecfaca6f9fafdf078f0ef5c45f6491d2cf1140d7
  category: main
  optional: false
- name: openjpeg
  version: 2.5.4
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    libpng: '>=1.6.58,<1.7.0a0'
    libstdcxx: '>=15'
    libtiff: '>=4.7.2,<4.8.0a0'
    libzlib: '>=1.3.2,<2.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/openjpeg-2.5.4-heb1ab33_2.conda
  hash:
    md5: a3f3ac7a68d01c198e276dbb99e62032
    sha256: 131688a88bea8da92fe418c4558c5073435e2848911bc4c836c3a9dd5994b4aa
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
- name: optree
  version: 0.20.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    libstdcxx: '>=15'
    python: '>=3.11,<3.12.0a0'
    python_abi: 3.11.*
    typing-extensions: '>=4.10'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/optree-0.20.0-py311h5f908af_1.conda
  hash:
    md5: 6bd81661a37295786c9e779d0dd028eb
    sha256: 54cc90a5fb8f4895ab4bcf7c7f29fa0a65fc7fef8f7c16202e48f793744397f9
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
  version: 12.3.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    lcms2: '>=2.19.1,<3.0a0'
    libfreetype: '>=2.14.3'
    libfreetype6: '>=2.14.3'
    libgcc: '>=15'
    libjpeg-turbo: '>=3.2.0,<4.0a0'
    libtiff: '>=4.7.2,<4.8.0a0'
    libwebp-base: '>=1.6.0,<2.0a0'
    libxcb: '>=1.17.0,<2.0a0'
    openjpeg: '>=2.5.4,<3.0a0'
    python: ''
    python_abi: 3.11.*
    tk: '>=8.6.13,<8.7.0a0'
    zlib-ng: '>=2.3.3,<2.4.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/pillow-12.3.0-py311hf303fd3_4.conda
  hash:
    md5: 7a0549b559c575a3e7ee57958d0378f1
    sha256: 9c57ee7a671ac44c94e79392f2030f4f55f5dc11c685a8e4dcc8ca3ef225f65b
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
- name: pybind11
  version: 3.0.4
  manager: conda
  platform: linux-64
  dependencies:
    pybind11-global: ==3.0.4
    python: '>=3.8'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/pybind11-3.0.4-pyh293190f_0.conda
  hash:
    md5: 2e57132f130bffcb5a8b17092b2871bc
    sha256: f213f735f0c2b9bfcc1358c8bdeb0dfcf3614bf2c47aad68227dabea99b0e0d7
  category: main
  optional: false
- name: pybind11-abi
  version: '11'
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/pybind11-abi-11-hc364b38_1.conda
  hash:
    md5: f0599959a2447c1e544e216bddf393fa
    sha256: 9e7fe12f727acd2787fb5816b2049cef4604b7a00ad3e408c5e709c298ce8bf1
  category: main
  optional: false
- name: pybind11-global
  version: 3.0.4
  manager: conda
  platform: linux-64
  dependencies:
    __unix: ''
    python: '>=3.8'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/pybind11-global-3.0.4-pyh648e204_0.conda
  hash:
    md5: e594cb485091100204e0b77cb5709896
    sha256: 25e887672e68188a5fa899efdc116acb01d689989493342aac05781ec1f09b81
  category: main
  optional: false
- name: python
  version: 3.11.17
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    bzip2: '>=1.0.8,<2.0a0'
    ld_impl_linux-64: '>=2.36.1'
    libexpat: '>=2.8.5,<3.0a0'
    libffi: '>=3.7.0,<3.8.0a0'
    libgcc: '>=15'
    liblzma: '>=5.8.3,<6.0a0'
    libnsl: '>=2.0.1,<2.1.0a0'
    libpython: 3.11.17
    libsqlite: '>=3.54.0,<4.0a0'
    libuuid: '>=2.42.4,<3.0a0'
    libxcrypt: '>=4.4.38'
    libzlib: '>=1.3.2,<2.0a0'
    ncurses: '>=6.6,<7.0a0'
    openssl: '>=3.5.9,<4.0a0'
    pip: ''
    readline: '>=8.3,<9.0a0'
    tk: '>=8.6.13,<8.7.0a0'
    tzdata: ''
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/python-3.11.17-h5f976f7_2_cpython.conda
  hash:
    md5: 473514bec154e4f8729a8475d721ea6c
    sha256: 4429baf50718406938c256b8b65bc4fbbaeb9b1513ba161f618908f302cc03e3
  category: main
  optional: false
- name: python_abi
  version: '3.11'
  manager: conda
  platform: linux-64
  dependencies: {}
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/python_abi-3.11-9_cp311.conda
  hash:
    md5: 18e91a03be08122180f208723e42a52e
    sha256: bcfbad269758f4617035314fe379ee655bc2d9db5282e7a00d61450b7cefa3cf
  category: main
  optional: false
- name: pytorch
  version: 2.13.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    _openmp_mutex: '*,>=4.5'
    filelock: ''
    fmt: '>=12.1.0,<12.2.0a0'
    fsspec: ''
    jinja2: ''
    libabseil: '*,>=20260526.0,<20260527.0a0'
    libcblas: '>=3.9.0,<4.0a0'
    libgcc: '>=14'
    liblapack: '>=3.9.0,<4.0a0'
    libprotobuf: '>=7.35.1,<7.35.2.0a0'
    libstdcxx: '>=14'
    libtorch: 2.13.0
    libuv: '>=1.52.1,<2.0a0'
    libzlib: '>=1.3.2,<2.0a0'
    llvm-openmp: '>=22.1.8'
    networkx: ''
    nomkl: ''
    numpy: '>=1.23,<3'
    onednn: '>=3.12,<4.0a0'
    optree: '>=0.13.0'
    pybind11: ''
    pybind11-abi: '11'
    python: '>=3.11,<3.12.0a0'
    python_abi: 3.11.*
    setuptools: <82
    sleef: '>=3.9.0,<4.0a0'
    sympy: '>=1.13.3'
    typing_extensions: '>=4.10.0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/pytorch-2.13.0-cpu_generic_py311_h4968058_1.conda
  hash:
    md5: 571d5c1a112cab3efa21bcc16889b63c
    sha256: 720a52f01d8c6dac021d93bcc9aaf69869c62a25934121e1086ffd1621035668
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
- name: setuptools
  version: 81.0.0
  manager: conda
  platform: linux-64
  dependencies:
    python: '>=3.10'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/setuptools-81.0.0-pyh332efcf_0.conda
  hash:
    md5: d629a398d7bf872f9ed7b27ab959de15
    sha256: 6ecf738d5590bf228f09c4ecd1ea91d811f8e0bd9acdef341bc4d6c36beb13a3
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
- name: sympy
  version: 1.14.0
  manager: conda
  platform: linux-64
  dependencies:
    __unix: ''
    cpython: ''
    gmpy2: '>=2.0.8'
    mpmath: '>=1.1.0,<1.5'
    python: '>=3.10'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/sympy-1.14.0-pyh2585a3b_106.conda
  hash:
    md5: 32d866e43b25275f61566b9391ccb7b5
    sha256: 1c8057e6875eba958aa8b3c1a072dc9a75d013f209c26fd8125a5ebd3abbec0c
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
- name: torchvision
  version: 0.28.0
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    giflib: '>=6.1.3,<6.2.0a0'
    libgcc: '>=15'
    libjpeg-turbo: '>=3.2.0,<4.0a0'
    libpng: '>=1.6.58,<1.7.0a0'
    libstdcxx: '>=15'
    libtorch: '>=2.13.0,<2.14.0a0'
    libwebp-base: '>=1.6.0,<2.0a0'
    numpy: '>=1.23,<3'
    pillow: '>=5.3.0,!=8.3.0,!=8.3.1'
    python: ''
    python_abi: 3.11.*
    pytorch: '*,>=2.13.0,<2.14.0a0'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/torchvision-0.28.0-cpu_py311_h8659422_2.conda
  hash:
    md5: 0e75c3f0a838f6182be7f0f3d1c2ceee
    sha256: 0dff33751e10c57ce92c9e39547fe4c8cb5da9372e52e85b27b66b7159a4686b
  category: main
  optional: false
- name: typing-extensions
  version: 4.16.0
  manager: conda
  platform: linux-64
  dependencies:
    typing_extensions: ==4.16.0
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/typing-extensions-4.16.0-h69aa097_0.conda
  hash:
    md5: c680b5747e8c4c8f23dca0bb7042a8fc
    sha256: b141933ece3518f6d7b75dfb59451e2f26b405a44c18e2518a83e9a02e09315c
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
- name: zlib-ng
  version: 2.3.3
  manager: conda
  platform: linux-64
  dependencies:
    __glibc: '>=2.17,<3.0.a0'
    libgcc: '>=15'
    libstdcxx: '>=15'
  url: ${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/zlib-ng-2.3.3-hce19668_1.conda
  hash:
    md5: 1726acec19beeed1c764385cd8622405
    sha256: 8b786bb4380fa69a718b08a400040b865bc9207eda337e0a1955717c3c3a9403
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
