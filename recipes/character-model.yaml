# yaml-language-server: $schema=recipe.schema.json
# A GPT-2 that writes one character at a time. Copy this beside a folder of texts.
dataset:
  sources: [textos]
  language: es
  license: null  # the licence of your texts, such as cc-by-4.0; it is never guessed

model:
  objective: clm
  kind: char
  size: tiny
  length: 256
  time: 20m

push:
  dataset: my-org/my-corpus
  model: my-org/my-character-gpt2
