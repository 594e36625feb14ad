# yaml-language-server: $schema=recipe.schema.json
# A ModernBERT that reads 2,048 tokens at a time. Copy this beside a folder of texts.
dataset:
  sources: [textos]
  language: es
  license: null  # the licence of your texts, such as cc-by-4.0; it is never guessed

model:
  architecture: modernbert
  size: tiny
  length: 2048
  time: 1h

push:
  dataset: my-org/my-corpus
  model: my-org/my-long-modernbert
