# yaml-language-server: $schema=recipe.schema.json
# EsBERTa: a six-layer RoBERTa on the Spanish Billion Words corpus, from a Parquet copy of it.
# The source was not checked against the Hub: confirm its name, subset and licence before you run this.
dataset:
  sources:
    - path: jhonparra18/spanish_billion_words_clean
      name: Spanish Billion Words
      credit: Cristian Cardellino, Spanish Billion Words Corpus
  language: es
  license: cc-by-sa-4.0
  max_download: 12GB  # it needs more disk than a standard GitHub runner has

tokenizer:
  vocab_size: 52000

model:
  size: medium
  length: 128  # its rows are single sentences
  tokens: 4B
  about:
    title: EsBERTa

evaluation:
  probe: [gender, grammar]

push:
  dataset: my-org/spanish-billion-words
  model: my-org/esberta
