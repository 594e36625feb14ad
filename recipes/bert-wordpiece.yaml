# yaml-language-server: $schema=recipe.schema.json
# A BERT, with its WordPiece tokenizer. Copy this beside a folder of texts.
dataset:
  sources: [textos]
  language: es
  license: null  # the licence of your texts, such as cc-by-4.0; it is never guessed

model:
  architecture: bert
  time: 1h

push:
  dataset: my-org/my-corpus
  model: my-org/my-bert
