# yaml-language-server: $schema=recipe.schema.json
# A Spanish model in one GPU-day, which is five nightly slices, on web text.
# The source was not checked against the Hub: confirm its name, subset and licence before you run this.
dataset:
  sources:
    - path: HuggingFaceFW/fineweb-2
      credit: FineWeb-2, by Hugging Face, from Common Crawl
  subset: spa_Latn
  language: es
  license: odc-by
  max_download: 20GB  # it needs more disk than a standard GitHub runner has

model:
  size: base
  time: 24h

evaluation:
  probe: [gender, grammar, social, varieties]
  gates: [grammar >= 0.7]

push:
  dataset: my-org/web-es
  model: my-org/roberta-es-base
