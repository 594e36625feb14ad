# yaml-language-server: $schema=recipe.schema.json
# A dataset alone, which needs no torch. Copy this beside your texts, then: hubkit run corpus.yaml --push
dataset:
  sources: [textos]
  language: es
  license: null  # the licence of your texts, such as cc-by-4.0; it is never guessed

push:
  dataset: my-org/my-corpus
