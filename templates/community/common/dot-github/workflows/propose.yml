name: Propose

on:
  issues:
    types: [opened, edited, labeled]

permissions: {}

concurrency:
  group: propose-${{ github.event.issue.number }}-${{ github.event.label.id }}

jobs:
  propose:
    name: Answer the form
    if: github.event.action != 'labeled' || github.event.label.name == 'approved'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write # the recipe's branch
      issues: write # the reply
      pull-requests: write # the pull request
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/hubkit
      # hubkit reads the form from the event's file, so its text is in no expression and no shell.
      - run: hubkit community propose
        env:
          GITHUB_TOKEN: ${{ github.token }}
