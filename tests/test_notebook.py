import inspect
from dataclasses import dataclass

import pytest
from IPython.core.formatters import HTMLFormatter
from lxml import html

import hubkit
from hubkit.core.display import MOST_ROWS, Rows, framed
from hubkit.core.measures.evaluation import EvaluationMeasures, Gate, Writing
from hubkit.core.measures.record import Estimate
from hubkit.evaluation.compare import Comparison, Figure

HOSTILE = '<img src=x onerror="alert(1)"> & $5 or $6'


@dataclass
class Row:
    text: str
    score: float
    unused: None = None


def shown(result):
    """What a notebook makes of a cell's last value."""
    page = html.fromstring(HTMLFormatter()(result))
    assert not page.xpath("//img | //script")
    return [[cell.text for cell in row] for row in page.iter("tr")]


def test_rows_are_a_list_and_a_table_in_which_text_stays_text():
    rows = Rows([Row(HOSTILE, 0.123456)])
    assert rows == [Row(HOSTILE, 0.123456)]
    assert shown(rows) == [["text", "score"], [HOSTILE, "0.1235"]]
    assert HTMLFormatter()(Rows()) is None


def test_a_long_result_is_cut_and_says_so():
    rows = Rows(Row("a", 1.0) for _ in range(MOST_ROWS + 7))
    assert len(shown(rows)) == MOST_ROWS + 1 and "7 more rows" in rows._repr_html_()


def test_a_page_arrives_whole_inside_its_frame():
    frame = html.fragment_fromstring(framed(HOSTILE))
    assert frame.get("srcdoc") == HOSTILE and frame.get("sandbox") == ""


def test_artifacts_show_what_was_measured(tiny_corpus, tiny_model):
    corpus, model = hubkit.Artifact.open(tiny_corpus), hubkit.Artifact.open(tiny_model)
    corpus.manifest.measured.dataset.labels = [HOSTILE]
    facts = dict(shown(corpus))
    assert facts["labels"] == HOSTILE
    assert f"train {corpus.manifest.measured.dataset.splits['train'].rows}" in facts["rows"]
    assert dict(shown(model))["held-out loss"] == f"{model.manifest.measured.training.held_out_loss:.2f}"


def test_fills_scores_and_tokenizers_show_as_tables(tiny_corpus, tiny_model):
    fills = hubkit.fill_mask(tiny_model, f"{HOSTILE} <mask>", top=2, max_pieces=1)
    assert [row[2] for row in shown(fills)[1:]] == [fill.sentence for fill in fills]
    assert shown(hubkit.score(tiny_model, [HOSTILE]))[1][0] == HOSTILE
    assert shown(hubkit.compare_tokenizers(tiny_model, data=tiny_corpus))[1][1] == "600"


def test_an_evaluation_and_a_comparison_show_their_figures():
    measures = EvaluationMeasures(
        weights_sha256="0",
        gates=[Gate(name="loss < 5", passed=False, detail=HOSTILE)],
        samples=[Writing(temperature=1, text=f"<script>{HOSTILE}")],
    )
    assert shown(measures)[1] == ["gate: loss < 5", "FAILED", HOSTILE]
    assert f"<script>{HOSTILE}" in html.fromstring(measures._repr_html_()).text_content()
    first, second = Estimate(value=2, low=1, high=3), Estimate(value=2.5)
    header, row = shown(Comparison(["a", HOSTILE], [Figure("bits", [first, second], [Estimate(value=0.5)])]))
    assert header[2] == HOSTILE and row == ["bits", "2.000 [1.000, 3.000]", "2.500", "+0.500"]


@pytest.mark.parametrize("name", [name for name in hubkit.__all__ if name.islower()])
def test_help_names_every_option(name):
    function = getattr(hubkit, name)
    assert "options" not in inspect.signature(function).parameters
    assert ": None" not in (function.__doc__ or "")


def test_help_gives_an_options_default_and_meaning():
    assert inspect.signature(hubkit.train_tokenizer).parameters["vocab_size"].default == 8192
    assert "vocab_size: The most tokens" in hubkit.train_tokenizer.__doc__
