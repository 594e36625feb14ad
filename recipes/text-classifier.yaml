# yaml-language-server: $schema=recipe.schema.json
# A classifier, fine-tuned from a published encoder. Tagging, pairs, regression and qa differ only in the task.
dataset:
  sources: [temas.csv]  # with the columns text and label
  task: classification
  language: es
  license: null  # the licence of your rows, such as cc-by-4.0; it is never guessed

finetune:
  from: my-org/my-roberta  # a Hub id, or a folder
  evaluation:
    gates: [accuracy >= 0.6]  # on the test split

push:
  dataset: my-org/my-topics
  finetuned: my-org/my-classifier
