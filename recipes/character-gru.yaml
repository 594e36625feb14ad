# yaml-language-server: $schema=recipe.schema.json
# A small recurrent model of characters, to compare with character-model.yaml. Copy this beside a folder of texts.
# transformers has no class for it, so its card shows how to load it with plain torch.
dataset:
  sources: [textos]
  language: es
  license: null  # the licence of your texts, such as cc-by-4.0; it is never guessed

model:
  architecture: gru
  kind: char
  layers: 1
  width: 512
  time: 20m

push:
  dataset: my-org/my-corpus
  model: my-org/my-character-gru
