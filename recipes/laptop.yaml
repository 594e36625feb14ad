# yaml-language-server: $schema=recipe.schema.json
# A corpus and a first model in an hour. Copy this beside your texts, then: hubkit run laptop.yaml
dataset:
  sources: [textos]
  language: es
  license: null  # the licence of your texts, such as cc-by-4.0; it is never guessed

model:
  time: 1h

evaluation:
  probe: [gender, grammar]

push:
  dataset: my-org/my-corpus
  model: my-org/my-roberta
