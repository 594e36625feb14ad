import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from task_fixtures import FILLER, LENGTH, make_model
from transformers import AutoTokenizer

from hubkit.core.words import join_words, word_spans
from hubkit.tasks.base import task_for
from hubkit.tasks.windows import Example, WindowCollator

WORDS = st.lists(
    st.sampled_from([*FILLER, "Ñuñoa", ",", "¿", "\u00ad", "😀", "</s>", "x" * 40]), min_size=1, max_size=60
)


@pytest.fixture(scope="module", params=["roberta", "bert"])
def tokenizer(request, tmp_path_factory):
    return AutoTokenizer.from_pretrained(make_model(tmp_path_factory.mktemp(request.param), request.param))


def tagging_windows(tokenizer, words):
    text, spans = join_words(words)
    return WindowCollator(tokenizer, LENGTH).windows([Example(text, spans=spans)], task_for("tagging").encode)


@pytest.mark.parametrize("sentence", ["Vive en Ñuñoa", "¿Vive en Lima, hoy?"])
def test_split_words_get_the_tokens_of_running_text(tokenizer, sentence):
    words = [sentence[start:end] for start, end in word_spans(sentence)]
    [window] = tagging_windows(tokenizer, words)
    running = tokenizer(sentence)
    assert window.ids.tolist() == running["input_ids"]
    assert window.read.tolist() == [running.char_to_token(sentence.index(word)) for word in words]


@given(words=WORDS)
def test_every_word_is_read_once_however_long_the_sentence(tokenizer, words):
    windows = tagging_windows(tokenizer, words)
    assert np.concatenate([window.words for window in windows]).tolist() == list(range(len(words)))
    assert all(window.read.min() > 0 and window.read.max() < len(window.ids) <= LENGTH for window in windows)


@given(first=WORDS, second=st.none() | WORDS)
def test_no_token_of_a_long_text_or_pair_is_lost(tokenizer, first, second):
    texts = [" ".join(words) for words in (first, second) if words]
    windows = WindowCollator(tokenizer, LENGTH).windows([Example(*texts)])
    assert max(len(window.ids) for window in windows) <= LENGTH
    seen = np.bincount(np.concatenate([window.ids for window in windows]), minlength=len(tokenizer))
    whole = tokenizer(*texts, split_special_tokens=True, verbose=False)["input_ids"]
    assert (seen >= np.bincount(whole, minlength=len(tokenizer))).all()


def test_a_short_pair_is_encoded_as_the_tokenizer_does(tokenizer):
    encoder = WindowCollator(tokenizer, LENGTH)
    batch = encoder.batch(encoder.windows([Example("hoy fue", "la casa")]))
    assert all(batch[name][0].tolist() == values for name, values in tokenizer("hoy fue", "la casa").items())


@given(before=st.integers(0, 90), after=st.integers(0, 90))
def test_some_window_points_at_an_answer_anywhere_and_none_at_a_part(tokenizer, before, after):
    context = "hoy " * before + "la casa en Lima" + " ayer" * after
    example = Example("que fue", context, spans=[(4 * before, 4 * before + 15)])
    pointed, task = set(), task_for("qa")
    for window in WindowCollator(tokenizer, LENGTH).windows([example], task.encode):
        first, last = task.target(window, example)
        if first:
            pointed.add(tokenizer.decode(window.ids[first : last + 1]).strip().lower())
    assert pointed == {"la casa en lima"}


def test_words_keep_their_marks_and_numbers():
    text = "¡Son 1.500,50 en दिल्ली... 👩‍🔬 hispano-árabe!"
    words = ["¡", "Son", "1.500,50", "en", "दिल्ली", "...", "👩‍🔬", "hispano-árabe", "!"]
    assert [text[start:end] for start, end in word_spans(text)] == words
