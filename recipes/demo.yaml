# The recipe of `hubkit demo`. Change it, then run: hubkit run recipe.yaml --out .
dataset:
  sources:
    - path: sample/textos.jsonl
      credit: Muestra del proyecto hubkit, escrita por un modelo (model-written)
  language: es
  license: apache-2.0
  about:
    title: Corpus de demostración de hubkit
    purpose: Mostrar el camino de los textos al modelo.
    known_gaps: Los textos están escritos por un modelo, y ningún hablante los ha revisado.

tokenizer:
  vocab_size: 1500

model:
  size: tiny
  time: 30s
  about:
    title: Modelo de demostración de hubkit
    purpose: Mostrar el camino de los textos al modelo.
    known_gaps: >-
      Ha leído unas pocas páginas escritas por un modelo, así que apenas sabe qué palabras suelen ir juntas.
      No sirve para ningún uso real.

tasks:
  temas:
    sources:
      - path: sample/temas.csv
        credit: Muestra del proyecto hubkit, escrita y etiquetada por un modelo (model-written, model-labelled)
    task: classification
    language: es
    license: apache-2.0

evaluation:
  probe: [gender]
  seeds: 1
