# yaml-language-server: $schema=recipe.schema.json
# A small model for one domain, with its own vocabulary. Replace the source and the licence with those of your texts.
dataset:
  sources: [my-org/textos-legales]
  language: es
  domain: law
  license: null  # the licence of your texts, such as cc-by-4.0; it is never guessed

tokenizer:
  vocab_size: 8192

model:
  size: small
  time: 1h

push:
  dataset: my-org/corpus-legal
  model: my-org/roberta-legal
