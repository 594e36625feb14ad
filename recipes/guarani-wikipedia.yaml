# yaml-language-server: $schema=recipe.schema.json
# A language with little text and no language pack. The corpus chooses the size, and overfitting ends the run early.
# The source was not checked against the Hub: confirm its name, subset and licence before you run this.
dataset:
  sources:
    - path: wikimedia/wikipedia
      credit: The contributors of Wikipedia in Guarani
  subset: 20231101.gn
  language: gn
  license: cc-by-sa-4.0

model:
  time: 30m

push:
  dataset: my-org/wikipedia-gn
  model: my-org/roberta-gn
