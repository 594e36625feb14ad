# yaml-language-server: $schema=recipe.schema.json
# A Spanish model goes on training on one variety. Replace the source and the licence with those of your texts.
# The base model was not checked against the Hub: it must have safetensors weights, and a licence that allows this.
dataset:
  sources: [my-org/textos-rioplatenses]
  language: es
  variety: es-AR
  license: null  # the licence of your texts, such as cc-by-4.0; it is never guessed

model:
  from: bertin-project/bertin-roberta-base-spanish
  time: 2h

evaluation:
  probe: [grammar, varieties]

push:
  dataset: my-org/corpus-es-ar
  model: my-org/roberta-es-ar
