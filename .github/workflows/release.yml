name: Release

# Releases go to GitHub only: the name hubkit on PyPI is someone else's.
on:
  push:
    tags: ["v*"]

permissions: {}

concurrency:
  group: release

jobs:
  build:
    name: Check and build
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.11"
      - run: bash .ci/run
      - run: python -m pip wheel --no-deps --wheel-dir dist .
      - name: The tag is the package's version
        run: test -f "dist/hubkit-${GITHUB_REF_NAME#v}-py3-none-any.whl"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: wheel
          path: dist/

  release:
    name: Publish the wheel
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write # the release
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: wheel
      - run: sha256sum ./*.whl > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" ./*.whl SHA256SUMS --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
