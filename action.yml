name: xcompat check
description: Fail the job when a checkpoint will not load and work on your targets. Needs no torch.
branding:
  icon: check-square
  color: purple

inputs:
  paths:
    description: Files, folders, globs or URLs, one a line. By default, those of your config.
    default: ""
  targets:
    description: As in ppc64le-1.3,x86-1.6. By default, those of your xcompat.toml or pyproject.toml.
    default: ""
  provides:
    description: Your own packages that the targets have, separated by commas.
    default: ""
  exclude:
    description: Globs for files and folders to skip, one a line.
    default: ""
  quick:
    description: Set to true to leave the CRCs unverified.
    default: "false"
  measured-only:
    description: Set to true to count an inferred ok as unknown.
    default: "false"
  allow-unknown:
    description: Set to true to pass when nothing fails, though something is unknown.
    default: "false"
  junit:
    description: A file to write JUnit XML to.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.12"
        update-environment: false
    # The check itself has no dependency on this Python, so it runs from the action's own checkout.
    - shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        PYTHONPATH: ${{ github.action_path }}/src
        PATHS: ${{ inputs.paths }}
        TARGETS: ${{ inputs.targets }}
        PROVIDES: ${{ inputs.provides }}
        EXCLUDE: ${{ inputs.exclude }}
        QUICK: ${{ inputs.quick }}
        MEASURED_ONLY: ${{ inputs.measured-only }}
        ALLOW_UNKNOWN: ${{ inputs.allow-unknown }}
        JUNIT: ${{ inputs.junit }}
      run: |
        words=(--format github)
        flag() {
          case "$2" in
            true | True | TRUE) words+=("--$1") ;;
            false | False | FALSE | "") ;;
            *) echo "::error::the input $1 must be true or false"; exit 2 ;;
          esac
        }
        flag quick "$QUICK"
        flag measured-only "$MEASURED_ONLY"
        flag allow-unknown "$ALLOW_UNKNOWN"
        if [ -n "$TARGETS" ]; then words+=("--targets=$TARGETS"); fi
        if [ -n "$PROVIDES" ]; then words+=("--provides=${PROVIDES//$'\n'/,}"); fi
        if [ -n "$JUNIT" ]; then words+=("--junit=$JUNIT"); fi
        while read -r glob; do
          if [ -n "$glob" ]; then words+=("--exclude=$glob"); fi
        done <<< "${EXCLUDE//$'\r'/}"
        words+=(--)
        while read -r path; do
          if [ -n "$path" ]; then words+=("$path"); fi
        done <<< "${PATHS//$'\r'/}"
        # In a container job the tool cache is not where this Python was built, so it needs help to find libpython.
        export LD_LIBRARY_PATH="${PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        # -P: modules in the repository that is being checked are not imported.
        configured=$("$PYTHON" -P -c 'from xcompat.config import load_config; c = load_config(); print(*c.targets, *c.paths)' 2> /dev/null || true)
        # An environment needs uv, and a torch to run a model's libraries with. A URL needs fsspec.
        extras=
        if [[ "$TARGETS $configured" == *[Ee][Nn][Vv]:* ]]; then extras=lab; fi
        if [[ "$PATHS $configured" == *://* ]]; then extras=${extras:+$extras,}remote; fi
        if [ -n "$extras" ]; then
          tools=$(mktemp -d)
          "$PYTHON" -P -m venv "$tools"
          PYTHON=$(ls "$tools/bin/python" "$tools/Scripts/python.exe" 2> /dev/null || true)
          "$PYTHON" -P -m pip install --quiet "${PYTHONPATH%/src}[$extras]"
        fi
        "$PYTHON" -P -m xcompat check "${words[@]}"
