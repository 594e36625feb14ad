import json

import datasets
import pytest

from hubkit.corpus.check import check_dataset
from hubkit.corpus.overlap import count_overlap
from hubkit.corpus.view import open_dataset

SENTENCE = "El río baja turbio después de las lluvias de octubre."


@pytest.fixture
def folder(tmp_path):
    def write(name, **splits):
        (tmp_path / name).mkdir()
        for split, rows in splits.items():
            rows = [row if isinstance(row, dict) else {"text": row} for row in rows]
            (tmp_path / name / f"{split}.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        return tmp_path / name

    return write


def test_a_test_row_in_train_is_found_whatever_its_case(cli, folder):
    data = folder("d", train=["El niño come.", "Un año.", "Un año."], test=["Un ano.", "el  NIN\u0303O come."])
    done = cli("dataset", "check", data, "--json")
    report = json.loads(done.stdout)
    assert done.returncode == 1
    assert report["leakage"] == [{"split": "test", "also_in": "train", "rows": 1, "first_rows": [1]}]
    assert report["duplicates"] == {"train": 1, "test": 0}


def test_duplicates_alone_pass_with_a_warning(cli, folder):
    done = cli("dataset", "check", folder("d", train=["Gracias.", "Gracias."], test=["De nada."]))
    assert done.returncode == 0
    assert "Duplicates: 1" in done.stdout


def test_a_near_copy_in_another_split_is_reported(folder):
    long = " ".join(f"palabra{n}" for n in range(200))
    report = check_dataset(folder("d", train=[long, long, long[::-1]], test=[long + " y fin", "Hola."]))
    assert report.near_duplicates == {"train": 0, "test": 1}


def test_a_corpus_is_searched_for_test_sentences(folder):
    corpus = folder("corpus", train=[f"Capítulo uno.\n{SENTENCE.upper()} Y sigue. Sí.", "Hola."])
    tests = [SENTENCE, "Sí.", "hola.", SENTENCE.replace("octubre", "abril")]
    (overlap,) = check_dataset(corpus, against=folder("exam", train=["Y sigue."], test=tests)).overlap
    assert (overlap.split, overlap.shared, overlap.first_rows) == ("test", 2, [0, 2])
    assert count_overlap(open_dataset(corpus), [*tests, SENTENCE]) == 3


def test_ids_match_only_where_they_are_not_counters(folder):
    def rows(word):
        return [{"id": "56be4db0acb8001400a502ec", "text": word}, {"id": "17", "text": word + "s"}]

    (overlap,) = check_dataset(folder("a", train=rows("casa")), against=[folder("b", test=rows("house"))]).overlap
    assert (overlap.shared, overlap.by_id, overlap.by_text) == (1, 1, 0)


def test_personal_data_is_counted_and_never_shown(cli, folder):
    rows = [{"text": "Hola a todos", "label": "a", "nota": "DNI 12345678Z"}, {"text": "Al 612345678", "label": "a"}]
    done = cli("dataset", "check", folder("d", train=rows, test=[{"text": "x", "label": "a@example.org"}]), "--json")
    found = {(item["split"], item["column"]): item["kinds"] for item in json.loads(done.stdout)["personal_data"]}
    assert found == {
        ("train", "text"): {"phone": 1},
        ("train", "nota"): {"national_id": 1},
        ("test", "label"): {"email": 1},
    }
    assert not any(value in done.stdout + done.stderr for value in ("12345678", "a@example"))


def test_the_report_says_what_was_searched_for(cli, folder):
    data = folder("d", train=["Me llamo Inés Mamani."])
    report = json.loads(cli("dataset", "check", data, "--json").stdout)
    assert "phone" in report["searched_kinds"] and "name" not in report["searched_kinds"]
    assert "name" in report["heading_kinds"]
    assert "not inside a text: address, birth_date, name" in " ".join(cli("dataset", "check", data).stdout.split())


def test_a_column_is_judged_once_for_all_splits(folder):
    def rows(split, contact):
        return [{"text": f"{split} {n}", "Nombre": "Inés", "x": contact * (n == 0)} for n in range(3)]

    found = check_dataset(folder("d", train=rows("a", ""), test=rows("b", "ines@example.org"))).personal_data
    assert {item.split: item.kinds for item in found if item.column == "Nombre"} == {
        "train": {"name": 3},
        "test": {"name": 3},
    }


@pytest.mark.parametrize(("label", "ok"), [("612349876", True), ("tel 4612349", True), ("+34 612 349 876", False)])
def test_a_label_fails_only_when_it_is_plainly_personal(folder, label, ok):
    assert check_dataset(folder("d", train=[{"text": "a", "label": label}, {"text": "b", "label": "x"}])).ok == ok


def test_a_split_that_could_not_be_read_does_not_pass(folder):
    data = folder("d", train=[{"text": "Hola", "label": "a"}], test=[{"text": "a@example.org", "label": None}])
    assert "test.jsonl has no labels" in check_dataset(data).problems[0]
    assert check_dataset(data / "test.jsonl").personal_data[0].kinds == {"email": 1}


def test_label_numbers_that_differ_between_splits_fail():
    def split(names, texts):
        features = datasets.Features({"text": datasets.Value("string"), "label": datasets.ClassLabel(names=names)})
        return datasets.Dataset.from_dict({"text": list(texts), "label": range(len(names))}, features)

    report = check_dataset(
        datasets.DatasetDict(train=split(["neg", "neu", "pos"], "aab"), test=split(["neg", "pos", "mix"], "xyz"))
    )
    assert len(report.problems) == 1
    assert "Label numbers" in report.problems[0]
    assert report.labels_not_in_train == {"test": ["mix"]}
    assert report.conflicting_labels == {"train": 1, "test": 0}


def test_the_questions_that_two_translations_of_squad_share(real_data):
    (overlap,) = check_dataset(real_data / "tasks/squad_es", against=real_data / "tasks/xquad").overlap
    assert (overlap.shared, overlap.rows) == (732, 1190)
