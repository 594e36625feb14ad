name: GPU tests

# Set the repository variable GPU_RUNNER to the runner's labels as JSON, such as ["self-hosted", "gpu"].
on:
  schedule:
    - cron: "37 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: gpu

jobs:
  test:
    name: Train on the GPU
    if: vars.GPU_RUNNER != ''
    runs-on: ${{ fromJSON(vars.GPU_RUNNER) }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.11"
      - run: make .venv/installed
      # Without this, a broken driver would give a green run on the CPU.
      - run: .venv/bin/python -c "import torch; assert torch.cuda.is_available(), 'torch sees no GPU'"
      - run: .venv/bin/hubkit demo
      - run: .venv/bin/pytest -q tests/training tests/tasks tests/evaluation
