# yaml-language-server: $schema=recipe.schema.json
# A Reformer, whose hashed attention is the other way to read long documents. Copy this beside a folder of texts.
dataset:
  sources: [textos]
  language: es
  license: null  # the licence of your texts, such as cc-by-4.0; it is never guessed

model:
  architecture: reformer
  size: tiny
  length: 2048
  time: 1h

push:
  dataset: my-org/my-corpus
  model: my-org/my-reformer
