#!/usr/bin/env bash
# Never installs by name: the package called hubkit on PyPI is someone else's.
set -euo pipefail

source=$(tr -d '[:space:]' < hubkit-source.txt)
case "$source" in
  git+https://* | https://*) ;;
  *.whl) source="file://$PWD/$source" ;;
  *)
    echo "::error::hubkit-source.txt pins no source for hubkit: see SETUP.md."
    exit 2
    ;;
esac
# A self-hosted runner may still hold another commit under the same version number.
python -m pip uninstall --quiet --yes hubkit
python -m pip install --quiet "hubkit${EXTRA:+[$EXTRA]} @ $source"
