import json
import unicodedata

import pytest

from hubkit.core.errors import HubkitError
from hubkit.core.words import word_spans
from hubkit.corpus.labelled.read import read_labelled
from hubkit.corpus.labelled.settings import LabelledSettings
from hubkit.corpus.read.gather import gather


@pytest.fixture
def read(tmp_path):
    def run(task, files, **options):
        if isinstance(files, dict):
            for name, text in files.items():
                (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / "in" / name).write_bytes(text.encode())
            files = tmp_path / "in"
        settings = LabelledSettings.parse(options)
        return read_labelled(gather(files, tmp_path / "work", settings).files, task, settings, "es", True)

    return run


def squad(context, *answers):
    qas = [
        {"id": f"q{n}", "question": "¿Qué?", "answers": [{"text": text, "answer_start": start}]}
        for n, (text, start) in enumerate(answers)
    ]
    return {"a.json": json.dumps({"data": [{"title": "T", "paragraphs": [{"context": context, "qas": qas}]}]})}


def tagged(labelled):
    rows = labelled.frame.select("tokens", "tags").rows()
    return [" ".join(f"{token}/{labelled.labels[tag]}" for token, tag in zip(*row, strict=True)) for row in rows]


def test_all_splits_share_one_label_map(read):
    files = {"train.csv": "text,label\na,neg\nb,neu\nc,pos\nc,pos\n", "test.csv": "Etiqueta;Texto\nPos ;d\nneg;a\n"}
    labelled = read("classification", files)
    assert labelled.labels == ["neg", "neu", "pos"]
    assert labelled.frame.select("_split", "text", "label").rows() == [
        *[("test", "d", 2), ("test", "a", 0)],
        *[("train", "a", 0), ("train", "b", 1), ("train", "c", 2), ("train", "c", 2)],
    ]


def test_given_labels_fix_the_order_and_refuse_others(read):
    files = {"a.csv": "text,label\na,neg\nb,pos\n"}
    assert read("classification", files, labels=["pos", "neu", "neg"]).frame["label"].to_list() == [2, 0]
    with pytest.raises(HubkitError, match=r"a\.csv has the label neg"):
        read("classification", files, labels=["pos", "neu"])


def test_spellings_of_a_label_are_joined_unless_both_are_listed(read):
    files = {"a.csv": "text,label\nuno,A\ndos,a\ntres,b.\ncuatro,b\n"}
    assert read("classification", files).labels == ["a", "b"]
    assert read("classification", files, labels=["A", "a", "b"]).frame["label"].to_list() == [0, 1, 2, 2]


def test_cells_stay_strings_and_other_columns_are_kept_and_redacted(read):
    labelled = read("classification", {"a.csv": "text,label,Source,_de\nNA,10,x,a@example.org\nnull,2.0,,08001\n"})
    assert labelled.labels == ["2", "10"]
    rows = labelled.frame.select("text", "source", "original_de").rows()
    assert rows == [("NA", "x", "[EMAIL]"), ("null", "a.csv", "08001")]


@pytest.mark.parametrize(
    ("names", "splits"),
    [
        (["es-dev.csv", "es-train.csv"], ["validation", "train"]),
        (["test/a.csv", "train/a.csv"], ["test", "train"]),
        (["test.csv"], ["test"]),
        (["farodevigo.csv", "test_de_lectura.csv", "train.csv"], [None, None, "train"]),
        (["novelas.csv", "prueba.csv"], [None, None]),
    ],
)
def test_names_give_splits_only_where_they_clearly_do(read, names, splits):
    assert read("classification", dict.fromkeys(names, "text,label\na,b\n")).frame["_split"].to_list() == splits


def test_a_table_without_a_header_keeps_its_first_row_and_its_quotes(read):
    labelled = read("pairs", {"a.tsv": '"Hola, tú\tBuenas tardes\t1\nUn día\tfin del día"\t0\nMal va\tBien va\t1\n'})
    assert labelled.frame.select("text", "text_pair", "label").row(0) == ('"Hola, tú', "Buenas tardes", 1)
    assert labelled.frame.height == 3


def test_scores_take_a_decimal_comma(read):
    assert read("regression", {"a.csv": "texto;nota\na;3,5\nb;1,250\nc;4\n"}).frame["label"].to_list() == [3.5, 1.25, 4]


def test_parallel_files_are_cut_only_at_line_ends(read):
    frame = read("parallel", {"c.es": "a\u0085b\u2028c\r\n\r\ndos\r\n", "c.fr": "abc\nvide\ndeux"}).frame
    assert frame.select("text", "target").rows() == [("abc", "a\u0085b\u2028c"), ("vide", ""), ("deux", "dos")]


def test_a_translation_column_is_read_in_the_direction_asked(read):
    files = {"a.jsonl": '{"translation": {"en": "Go.", "es": "Ve."}}\n'}
    assert read("parallel", files, text_column="es").frame.select("text", "target").row(0) == ("Ve.", "Go.")


def test_conll_keeps_a_hash_token_and_skips_comments(read):
    text = "-DOCSTART- -X- O\n\n# id = 1\nAna NP B-PER\nvive V O\n\n\n# Fz O\n612345678 Z B-TEL\n"
    labelled = read("tagging", {"esp.train": text, "notas.txt": "Esto es solo una nota del equipo.\n"})
    assert tagged(labelled) == ["Ana/B-PER vive/O", "#/O [PHONE]/B-TEL"]
    assert labelled.labels[0] == "O"
    assert list(labelled.unused) == ["notas.txt"]


def test_conllu_tags_the_words_of_a_contraction(read):
    rows = [("1-2", "del", "_", "_"), ("1", "de", "ADP", "s"), ("2", "el", "DET", "d"), ("2.1", "va", "_", "_")]
    text = "# text = del\n" + "".join(
        f"{n}\t{form}\t_\t{upos}\t{xpos}" + "\t_" * 5 + "\n" for n, form, upos, xpos in rows
    )
    assert tagged(read("tagging", {"a.conllu": text})) == ["de/ADP el/DET"]
    assert tagged(read("tagging", {"a.conllu": text}, label_column="xpos")) == ["de/s el/d"]


@pytest.mark.parametrize(
    "files",
    [
        {"a.jsonl": '{"tokens": ["Ana", "ya", "va"], "ner_tags": ["B-PER", "O", "O"]}\n'},
        {"a.tsv": "tokens\ttags\nAna ya va\tB-PER O O\n"},
        {"a.tsv": "Token\tTag\nAna\tB-PER\nya\tO\nva\tO\n"},
    ],
)
def test_tagged_tables(read, files):
    assert tagged(read("tagging", files)) == ["Ana/B-PER ya/O va/O"]


@pytest.mark.parametrize(("opening", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_brat_spans_survive_redaction_and_composition(read, opening, line_end):
    text = f"{opening}Correo:{line_end}ana@example.org, de DraIne\u0301s Sol."
    marks = [("MAIL", "ana@example.org"), ("PER", "Ine\u0301s Sol"), ("LOC", "Sol")]
    ann = "".join(f"T1\t{kind} {text.index(word)} {text.index(word) + len(word)}\t{word}\n" for kind, word in marks)
    labelled = read("tagging", {"a.txt": text, "a.ann": ann})
    assert tagged(labelled) == ["Correo/O :/O [EMAIL]/B-MAIL ,/O de/O Dra/O Inés/B-PER Sol/I-PER ./O"]
    assert labelled.redacted == {"email": 1}


def test_brat_gives_the_words_that_predict_finds(read):
    text = "Pagó 1.500,50 al centro hispano-árabe... en Vélez-Málaga \u0301"
    labelled = read("tagging", {"a.txt": text, "a.ann": "T1\tLOC 50 56\tMálaga\n"})
    words = "Pagó 1.500,50 al centro hispano-árabe ... en Vélez-Málaga \u0301"
    assert [text[start:end] for start, end in word_spans(text)] == words.split()
    assert labelled.frame["tokens"][0].to_list() == words.replace("z-", "z- ").split()


def test_answers_stay_at_their_offsets(read):
    context = unicodedata.normalize("NFD", "La canción: 612 345 678 suena en Cádiz, sí.")
    words = [unicodedata.normalize("NFD", word) for word in ("canción", "345 678 suena", "Cádiz")]
    frame = read("qa", squad(context, *((word, context.index(word)) for word in words), ("suena", 2), ("", -1))).frame
    assert frame["context"][0] == "La canción: [PHONE] suena en Cádiz, sí."
    assert [tuple(answers.values()) for answers in frame["answers"]] == [
        *[(["canción"], [3]), (["[PHONE] suena"], [12]), (["Cádiz"], [29]), (["suena"], [20]), ([], [])]
    ]


@pytest.mark.parametrize(
    ("task", "files", "message"),
    [
        ("classification", {"a.csv": "text,label\na,x\nb,\n"}, r"a\.csv, line 3, has nothing under label"),
        ("classification", {"a.csv": "text,p,q\na,1,2\nb,2,1\nc,1,1\n"}, "--label-column one of .*p, q"),
        ("classification", {"a.csv": "text,label,split\na,x,train\nb,y,otro\n"}, "line 3, has an unknown value"),
        ("classification", {"a.pdf": "x"}, "no examples"),
        ("regression", {"a.csv": "text,label\na,1\nb,nan\n"}, "line 3, has no plain number"),
        ("regression", {"a.csv": "text;label\na;1,250\nb;3\n"}, "may mark thousands"),
        ("parallel", {"a.en": "a\nb\n", "a.es": "a\n"}, r"a\.en has 2 lines and a\.es has 1"),
        ("parallel", {"a.tsv": "house\tcasa\ndog\tperro\n"}, "--header or --no-header"),
        ("parallel", {"a.tsv": "Mis frases\t\nGo away.\tVete ya.\nI am here.\tEstoy aquí.\n"}, "title|header"),
        ("regression", {"a.csv": "text,nota\na,1\nb,2\nTotal,3\n"}, "line 4, looks like a spreadsheet's total"),
        ("tagging", {"a.conll": "a O\nb O\nc\n"}, r"a\.conll, line 3"),
        ("tagging", {"a.jsonl": '{"tokens": ["a", "b"], "tags": ["O"]}'}, "one tag for each token"),
        ("tagging", {"a.txt": "Ana", "a.ann": "T1\tPER 0 3\tEva\n"}, r"a\.ann, line 1"),
        ("tagging", {"a.ann": "T1\tPER 0 3\tEva\n"}, r"no \.txt file"),
        ("qa", squad("Hola", ("adiós", 0)), "is not in its context"),
        ("qa", {"a.json": '{"data": [{"paragraphs": [{"qas": 3}]}]}'}, "article 1"),
    ],
)
def test_a_fault_is_named(read, task, files, message):
    with pytest.raises(HubkitError, match=message):
        read(task, files)


@pytest.mark.parametrize(
    ("source", "task", "rows"),
    [
        ("tasks/sib200_es", "classification", {"train": 701, "validation": 99, "test": 204}),
        ("tasks/muchocine", "classification", {None: 3878}),
        ("tasks/escola", "classification", {"train": 8454, "validation": 1053}),
        ("tasks/pawsx_es", "pairs", {None: 2000}),
        ("tasks/ud_es_gsd", "tagging", {"validation": 1400, "test": 427}),
        ("tasks/conll2002_es", "tagging", {"train": 8323, "validation": 1915, "test": 1517}),
        ("tasks/meddocan.tar.gz", "tagging", {"train": 500, "validation": 250, "test": 250}),
        ("tasks/squad_es", "qa", {None: 6583}),
        ("tasks/xquad", "qa", {None: 1190}),
        ("tasks/mlqa_es", "qa", {None: 500}),
        ("parallel/tatoeba_en_es.tsv.gz", "parallel", {None: 118964}),
        ("parallel/madrid_desc_title.jsonl", "parallel", {None: 519}),
    ],
)
def test_public_sets_keep_their_rows(read, real_data, source, task, rows):
    assert dict(read(task, real_data / source).frame["_split"].value_counts().rows()) == rows
