# yaml-language-server: $schema=recipe.schema.json
# English to Spanish: a small RoBERTa learns both languages from the pairs, and then becomes both halves of a translator.
dataset:
  sources: [pares.csv]  # with the columns text (English) and target (Spanish)
  task: parallel
  language: es
  license: null  # the licence of your rows, such as cc-by-4.0; it is never guessed
  about: {hub_task: translation}

model:
  size: tiny
  time: 1m

finetune:
  time: 4m
  about:
    hub_task: translation
    example: My grandmother lives by the river.

push:
  dataset: my-org/pairs-en-es
  finetuned: my-org/translator-en-es
