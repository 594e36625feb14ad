name: Train

# The runner and the length of a slice are set in community.yaml.
on:
  schedule:
    - cron: "23 2 * * *" # UTC, and not on the hour, when GitHub is busiest
  workflow_dispatch:
    inputs:
      recipe:
        description: A recipe's name without .yaml, or nothing for the next one due
        type: string
      action:
        description: Go on, only estimate hours and cost, or drop the saved state and start again
        type: choice
        options: [continue, plan, restart]
        default: continue

permissions:
  contents: read

concurrency:
  group: train

env:
  ACTION: ${{ inputs.action || 'continue' }}

jobs:
  decide:
    name: Look for work
    if: ${{ !github.event.repository.fork }}
    runs-on: ubuntu-latest
    environment: hub
    timeout-minutes: 15
    outputs:
      recipe: ${{ steps.decide.outputs.recipe }}
      runner: ${{ steps.decide.outputs.runner }}
      extra: ${{ steps.decide.outputs.extra }}
      minutes: ${{ steps.decide.outputs.minutes }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/hubkit
      - id: decide
        run: hubkit community decide --recipe "$RECIPE" --action "$ACTION"
        env:
          HF_TOKEN: ${{ secrets.HF_TOKEN }}
          RECIPE: ${{ inputs.recipe }}

  train:
    name: Train one slice
    needs: decide
    if: needs.decide.outputs.recipe != ''
    runs-on: ${{ fromJSON(needs.decide.outputs.runner) }}
    environment: hub
    timeout-minutes: ${{ fromJSON(needs.decide.outputs.minutes) }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/hubkit
        with:
          extra: ${{ needs.decide.outputs.extra }}
      - run: hubkit community train "$RECIPE" --action "$ACTION"
        env:
          HF_TOKEN: ${{ secrets.HF_TOKEN }}
          RECIPE: ${{ needs.decide.outputs.recipe }}
