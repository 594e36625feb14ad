# yaml-language-server: $schema=recipe.schema.json
# A Spanish model in one GPU-hour, on the first gigabytes of Wikipedia.
# The source was not checked against the Hub: confirm its name, subset and licence before you run this.
dataset:
  sources:
    - path: wikimedia/wikipedia
      credit: The contributors of Wikipedia in Spanish
  subset: 20231101.es
  language: es
  license: cc-by-sa-4.0
  max_download: 2GB

model:
  size: small
  time: 1h

evaluation:
  probe: [gender, grammar]

push:
  dataset: my-org/wikipedia-es
  model: my-org/roberta-es-small
