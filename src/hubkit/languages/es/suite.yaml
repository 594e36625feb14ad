# The named Spanish tasks. None of their data ships with hubkit, and each keeps its makers' terms.
tasks:
  topic:
    task: classification
    benchmarks:
      - name: sib200-topic
        credit: SIB-200, Adelani et al.
        license: other  # the repository is Apache-2.0, but its sentences come from FLORES-200
        hub: Davlan/sib200
        subset: spa_Latn
        hub_options: {label_column: category}
        files: {train: sib200_es/train.tsv, validation: sib200_es/dev.tsv, test: sib200_es/test.tsv}
        file_options: {label_column: category}
  sentiment:
    task: classification
    benchmarks:
      - name: tweet-sentiment
        credit: Tweet Sentiment Multilingual, Cardiff NLP, through MTEB
        license: cc-by-3.0
        hub: mteb/tweet_sentiment_multilingual
        subset: spanish
      - name: muchocine-sentiment
        credit: muchocine.net reviewers; Cruz et al. 2008
        license: other  # CC BY 2.1 ES
        files: {train: muchocine/reviews.jsonl.bz2}
        file_options: {text_column: summary, label_column: rank}
  entities:
    task: tagging
    benchmarks:
      - name: conll2002-entities
        credit: EFE; labelled by TALP (UPC) and CLiC (UB)
        license: other  # for research on this task only
        hub: BramVanroy/conll2002
        subset: es
        hub_options: {label_column: ner_tags}
        files: {train: conll2002_es/esp.train.gz, validation: conll2002_es/esp.testa.gz, test: conll2002_es/esp.testb.gz}
        file_options: {encoding: latin-1}
  pos:
    task: tagging
    benchmarks:
      - name: ud-gsd-pos
        credit: Universal Dependencies contributors
        license: cc-by-sa-4.0
        hub: universal-dependencies/universal_dependencies
        subset: es_gsd
        hub_options: {label_column: upos}
        files: {train: ud_es_gsd/es_gsd-ud-dev.conllu.gz, test: ud_es_gsd/es_gsd-ud-test.conllu.gz}
  paraphrase:
    task: pairs
    benchmarks:
      - name: pawsx-paraphrase
        credit: PAWS-X, Google
        license: other
        hub: google-research-datasets/paws-x
        subset: es
        files: {train: pawsx_es/dev-es.tsv}
        file_options: {header: false}
  qa:
    task: qa
    benchmarks:
      - name: xquad-qa
        credit: XQuAD, DeepMind
        license: cc-by-sa-4.0
        hub: google/xquad
        subset: xquad.es
        files: {train: xquad/xquad.es.json}
