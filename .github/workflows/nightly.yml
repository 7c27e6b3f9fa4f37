# docs/internals/nightly.md describes this workflow. tests/integration/ci/test_nightly.py runs its xcompat steps.
name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: nightly

defaults:
  run:
    shell: bash

jobs:
  write:
    name: write (${{ matrix.group }})
    strategy: &groups
      fail-fast: false
      matrix:
        # A group's environments must fit one runner's disk. Ranges take in new catalog lines by themselves.
        include:
          - { group: x86-a, os: ubuntu-24.04, envs: "x86<1.9" }
          - { group: x86-b, os: ubuntu-24.04, envs: "x86>=1.9<2.1" }
          - { group: x86-c, os: ubuntu-24.04, envs: "x86>=2.1<2.8" }
          - { group: x86-d, os: ubuntu-24.04, envs: "x86>=2.8<2.14" }
          - { group: x86-e, os: ubuntu-24.04, envs: "x86>=2.14<2.16" }
          - { group: x86-f, os: ubuntu-24.04, envs: "x86>=2.16" }
          - { group: newest, os: ubuntu-24.04, envs: "local" }
          - { group: libtorch, os: ubuntu-24.04, envs: "libtorch>=1.3" }
          - { group: xla, os: ubuntu-24.04, envs: "xla>=2.0" }
          - { group: qemu-ppc64le, os: ubuntu-24.04, envs: "ppc64le-1.13" }
          - { group: qemu-aarch64, os: ubuntu-24.04, envs: "aarch64<2.0" }
          - { group: qemu-aarch64-b, os: ubuntu-24.04, envs: "aarch64>=2.0" }
          - { group: qemu-s390x, os: ubuntu-24.04, envs: "s390x-1.13" }
          - { group: wine-a, os: ubuntu-24.04, envs: "windows<2.0" }
          - { group: wine-b, os: ubuntu-24.04, envs: "windows>=2.0" }
          - { group: macos, os: macos-15, envs: "macos>=1.3" }
          - { group: macos-x86, os: macos-15-intel, envs: "macos-x86>=1.3" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    permissions:
      contents: read
    env:
      ENVS: ${{ matrix.envs }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/lab
        with:
          group: ${{ matrix.group }}
      - run: xcompat matrix --envs "$ENVS" --phase write --files files
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: files-${{ matrix.group }}
          path: files
          retention-days: 3
          overwrite: true

  last:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      actions: read # to fetch the last night's report
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Fetch the last night's report, or else take the shipped evidence
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          nights=$(gh run list --workflow nightly.yml --event schedule --status completed --json databaseId --jq '.[].databaseId' || true)
          for night in $nights; do
            gh run download "$night" --name report --dir last && exit 0
          done
          cp -R src/xcompat/evidence/shipped last
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: last
          path: last
          retention-days: 3
          overwrite: true

  read:
    name: read (${{ matrix.group }})
    needs: [write, last]
    # One broken environment must not cost the others their night.
    if: ${{ !cancelled() }}
    strategy: *groups
    runs-on: ${{ matrix.os }}
    timeout-minutes: 180
    permissions:
      contents: read
    env:
      ENVS: ${{ matrix.envs }}
      GROUP: ${{ matrix.group }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/lab
        with:
          group: ${{ matrix.group }}
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: files-*
          path: files
          merge-multiple: true
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: last
          path: last
          merge-multiple: true
      - run: xcompat matrix --envs "$ENVS" --phase read --files files --recheck last --out "runs/$GROUP"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: run-${{ matrix.group }}
          path: runs
          retention-days: 3
          overwrite: true

  # A repair is made for one reader, so its writers and readers must be on one machine.
  repairs:
    runs-on: ubuntu-24.04
    timeout-minutes: 300
    permissions:
      contents: read
    env:
      ENVS: x86-1.3,x86-1.6,x86-1.13,x86-2.13,ppc64le-1.13,s390x-1.13
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/lab
        with:
          group: qemu-repairs
      - run: xcompat matrix --envs "$ENVS" --repairs --out runs/repairs
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: run-repairs
          path: runs
          retention-days: 3
          overwrite: true

  # The lab does not run on Windows, so a bundle carries the probe and the night's files there.
  bundle:
    needs: write
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/lab
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: files-*
          path: files
          merge-multiple: true
      - run: rm -f files/windows-*
      - run: xcompat bundle lab.pyz --files files --envs x86-1.3
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: bundle
          path: lab.pyz
          retention-days: 3
          overwrite: true

  windows:
    needs: bundle
    if: ${{ !cancelled() && needs.bundle.result == 'success' }}
    strategy:
      fail-fast: false
      matrix:
        # These are the versions in conda/windows-*.yml.
        include:
          - { python: "3.8", torch: "1.7.1", numpy: "1.19" }
          - { python: "3.10", torch: "1.13.1", numpy: "1.24" }
          - { python: "3.12", torch: "2.4.1", numpy: "1.26" }
          - { python: "3.14", torch: "2.16.0", numpy: "2" }
    runs-on: windows-2025
    timeout-minutes: 180
    permissions: {}
    env:
      TORCH: ${{ matrix.torch }}
      NUMPY: ${{ matrix.numpy }}
    steps:
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install "torch==$TORCH" "numpy==$NUMPY.*" dill safetensors setuptools
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: bundle
      - run: mkdir results && python lab.pyz --out results
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: windows-${{ matrix.torch }}
          path: results
          retention-days: 3
          overwrite: true

  report:
    needs: [read, repairs, windows, models]
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    permissions:
      contents: read
    outputs:
      site: ${{ steps.site.outcome }}
      site-artifact: github-pages-${{ github.run_attempt }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/lab
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: run-*
          path: runs
          merge-multiple: true
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: windows-*
          path: windows
          merge-multiple: true
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: files-*
          path: files
          merge-multiple: true
      - name: Put real Windows in the place of Wine, if all four versions came back
        if: ${{ hashFiles('windows/*') != '' }}
        run: |
          results=(windows/*)
          if ((${#results[@]} == 4)); then
            rm -rf runs/wine-* files/windows-*
            # This run sorts last, so the report takes its provenance and its profiles.
            xcompat matrix --envs x86-1.3 --files files --files windows --out runs/z-windows
          fi
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: last
          path: last
          merge-multiple: true
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: models
          path: models
          merge-multiple: true
      # If the job of model folders measured nothing, the page shows the shipped ones, with their date.
      - run: >-
          xcompat report runs/* --against last --format html,md,csv,svg,evidence --out report
          ${MODELS:+--model-folders "$MODELS"}
        env:
          MODELS: ${{ hashFiles('models/*') != '' && 'models' || '' }}
      - name: Hold the verdicts of check to what happened
        if: ${{ !cancelled() && hashFiles('report/history.json') != '' }}
        run: xcompat agreement report --files files --rules-only
      - if: ${{ !cancelled() && hashFiles('report/summary.md') != '' }}
        run: cat report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() && hashFiles('report/history.json') != '' }}
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: report
          path: report
          retention-days: 30
          overwrite: true
      - id: site
        if: ${{ !cancelled() && hashFiles('report/history.json') != '' }}
        uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with:
          # Artifacts outlive a re-run, and deploy-pages refuses to choose between two of one name.
          name: github-pages-${{ github.run_attempt }}
          path: report

  libraries:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: read
    env:
      XCOMPAT_CONFIG: matrix/libraries/xcompat.toml
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/lab
        with:
          group: libraries
      - run: xcompat matrix --envs x86-1.13+py3.10,x86-2.14+py3.11 --payloads library_objects --no-profiles --out run
      - run: xcompat agreement run --libraries

  models:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/lab
      - run: xcompat models --out models
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: models
          path: models
          retention-days: 30
          overwrite: true

  real:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/lab
        with:
          group: qemu-ppc64le
      - run: sudo apt-get install --yes --no-install-recommends wine wine64
      - name: Run each file of tests/real, and then remove what it built
        # One runner's disk does not hold the environments of all the files.
        run: |
          export XCOMPAT_CACHE_DIR="$RUNNER_TEMP/cache/xcompat" UV_CACHE_DIR="$RUNNER_TEMP/cache/uv"
          status=0
          for file in tests/real/test_*.py; do
            ./dev test -e real -- "$file" --basetemp "$RUNNER_TEMP/cache-of-pytest" || status=1
            rm -rf "$RUNNER_TEMP/cache"
          done
          exit "$status"

  publish:
    needs: report
    # A night with a regression is the one most worth reading.
    if: ${{ !cancelled() && needs.report.outputs.site == 'success' && github.ref == 'refs/heads/main' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
        with:
          artifact_name: ${{ needs.report.outputs.site-artifact }}
