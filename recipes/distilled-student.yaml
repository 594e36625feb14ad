# yaml-language-server: $schema=recipe.schema.json
# A student with half the layers of its teacher, whose licence it inherits. Copy this beside a folder of texts.
dataset:
  sources: [textos]
  language: es
  license: null  # the licence of your texts, such as cc-by-4.0; it is never guessed

model:
  teacher: my-org/my-roberta  # a Hub id, or a folder
  time: 1h

push:
  dataset: my-org/my-corpus
  model: my-org/my-student
