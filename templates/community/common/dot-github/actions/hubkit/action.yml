name: Install hubkit
description: Installs hubkit from the source that hubkit-source.txt pins.
inputs:
  extra:
    description: Either train, which adds torch, or nothing.
    default: ""
runs:
  using: composite
  steps:
    - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.12"
    - run: bash .github/actions/hubkit/install.sh
      shell: bash
      env:
        EXTRA: ${{ inputs.extra }}
