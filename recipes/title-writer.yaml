# yaml-language-server: $schema=recipe.schema.json
# A model that writes a title for a description, fine-tuned from a published encoder-decoder.
dataset:
  sources: [titulos.csv]  # with the columns text (the description) and target (its title)
  task: parallel
  language: es
  license: null  # the licence of your rows, such as cc-by-4.0; it is never guessed
  about: {hub_task: summarization}

finetune:
  from: google/flan-t5-small
  epochs: 3
  length: 192
  about: {hub_task: summarization}

push:
  dataset: my-org/my-titles
  finetuned: my-org/my-title-writer
