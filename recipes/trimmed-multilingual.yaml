# yaml-language-server: $schema=recipe.schema.json
# XLM-RoBERTa, cut down to the tokens that your texts use. Copy this beside a folder of texts.
# Add a model section with a budget, such as `time: 1h`, to go on training it.
dataset:
  sources: [textos]
  language: es
  license: null  # the licence of your texts, such as cc-by-4.0; it is never guessed

trim:
  from: FacebookAI/xlm-roberta-base

evaluation:
  probe: [gender, grammar]

push:
  dataset: my-org/my-corpus
  trimmed: my-org/xlm-roberta-es
