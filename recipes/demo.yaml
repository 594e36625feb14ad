# The recipe of `hubkit demo`. Change it, then run: hubkit run recipe.yaml --out .
dataset:
  sources:
    - path: sample/textos.jsonl
      credit: Model-written sample of the hubkit project
  language: es
  license: apache-2.0
  about:
    title: hubkit demo corpus
    purpose: Showing the path from texts to a model.
    known_gaps: The texts are model-written, and no speaker has checked them.

tokenizer:
  vocab_size: 1500

model:
  size: tiny
  time: 30s
  about:
    title: hubkit demo model
    purpose: Showing the path from texts to a model.
    known_gaps: >-
      It has read a few pages of model-written text, so it knows little more than which short words are common.
      Do not use it for anything.

tasks:
  temas:
    sources:
      - path: sample/temas.csv
        credit: Model-written and model-labelled sample of the hubkit project
    task: classification
    language: es
    license: apache-2.0

evaluation:
  probe: [gender]
  seeds: 1
