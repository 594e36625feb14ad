name: Publish

on:
  push:
    branches: [main]
  schedule:
    - cron: "41 1 * * 1" # so that the catalogue learns of models merged on the Hub
  workflow_dispatch:
    inputs:
      rebuild:
        description: Fetch the sources of unchanged recipes again
        type: boolean
        default: false

permissions: {}

concurrency:
  group: publish

jobs:
  publish:
    name: Push what differs from the Hub
    if: ${{ !github.event.repository.fork }}
    runs-on: ubuntu-latest
    environment: hub
    timeout-minutes: 350
    permissions:
      contents: read
      id-token: write # keyless publishing
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/hubkit
      - run: hubkit community publish ${REBUILD:+"--rebuild"}
        env:
          HF_TOKEN: ${{ secrets.HF_TOKEN }}
          REBUILD: ${{ inputs.rebuild && 'yes' || '' }}
