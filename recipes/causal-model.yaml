# yaml-language-server: $schema=recipe.schema.json
# A GPT-2 that continues a text. Copy this beside a folder of texts.
dataset:
  sources: [textos]
  language: es
  license: null  # the licence of your texts, such as cc-by-4.0; it is never guessed

model:
  objective: clm
  documents: joined  # or separate, so that no block holds two documents
  time: 1h

evaluation:
  probe: [gender, grammar]

push:
  dataset: my-org/my-corpus
  model: my-org/my-gpt2
