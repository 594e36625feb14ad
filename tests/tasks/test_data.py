import datasets
import pytest
from task_fixtures import MOODS, make_rows, make_view

from hubkit.core.errors import HubkitError
from hubkit.tasks.data import read_task
from hubkit.tasks.settings import TaskSettings

ROWS = make_rows("classification", 60, 0)


def read(folder, **splits):
    return read_task(make_view(folder, **splits), TaskSettings())


def test_splits_that_number_their_own_labels_share_one_map(tmp_path):
    test = [row for row in make_rows("classification", 12, 1) if row["label"] != "neu"]
    train, test = (datasets.Dataset.from_list(rows).class_encode_column("label") for rows in (ROWS, test))
    assert test.features["label"].names == ["neg", "pos"]
    data = read(tmp_path, train=train, test=test)
    assert sorted(data.task.labels) == ["neg", "neu", "pos"]
    assert all(MOODS[example.target] in example.text for example in data.train + data.test)


def test_a_label_that_train_lacks_is_refused(tmp_path):
    with pytest.raises(HubkitError, match="'mixto' is in test of prueba but never in train"):
        read(tmp_path, train=ROWS, test=[{"text": "así así", "label": "mixto"}])


@pytest.mark.parametrize(
    ("given", "tested_on", "selected_on"),
    [
        (["validation", "test"], "test", "validation"),
        (["test"], "test", "part of train"),
        (["validation"], "validation", "part of train"),
        ([], "part of train", "part of train"),
    ],
)
def test_the_rows_that_select_are_never_reported(tmp_path, given, tested_on, selected_on):
    data = read(tmp_path, train=ROWS * 2, **{split: make_rows("classification", 9, split) for split in given})
    assert (data.tested_on, data.selected_on) == (tested_on, selected_on)
    texts = [{example.text for example in part} for part in (data.train, data.validation, data.test)]
    assert all(texts) and len(set.union(*texts)) == sum(map(len, texts))


def test_a_test_split_with_hidden_labels_is_passed_over(tmp_path):
    train = datasets.Dataset.from_list(ROWS).class_encode_column("label")
    hidden = datasets.Dataset.from_list([{"text": "hola", "label": -1}], features=train.features)
    assert read(tmp_path, train=train, validation=train.select(range(6)), test=hidden).tested_on == "validation"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"text": "hola"}], "has no labels"),
        ([{"text": "a", "label": "x"}, {"text": "b", "label": "x"}], "the same label"),
        ([{"text": "a", "label": "x"}, {"text": "a", "label": "y"}], "too few"),
    ],
)
def test_bad_rows_get_a_sentence(tmp_path, rows, message):
    with pytest.raises(HubkitError, match=message):
        read(tmp_path, train=rows)
