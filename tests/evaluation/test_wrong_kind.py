"""A model that is given to a command for another kind is refused by its kind."""

import pytest

import hubkit
from hubkit.tasks.tuner import load_encoder


def test_an_encoder_decoder_is_not_taken_for_a_masked_model(bart_folder, tiny_corpus, tmp_path):
    for role in ("from_model", "teacher"):
        with pytest.raises(hubkit.HubkitError, match="is no encoder"):
            hubkit.train(tiny_corpus, out=tmp_path / "model", steps=1, **{role: bart_folder})
    with pytest.raises(hubkit.HubkitError, match="is no encoder"):
        hubkit.trim_vocabulary(bart_folder, tiny_corpus, out=tmp_path / "model")


@pytest.mark.parametrize("kind", ["gpt", "gru"])
def test_a_causal_model_is_not_fine_tuned_nor_told_to_be(kind, request):
    folder = request.getfixturevalue(f"{kind}_folder")
    with pytest.raises(hubkit.HubkitError, match="is no encoder"):
        load_encoder(folder)
    with pytest.raises(hubkit.HubkitError, match="use `hubkit generate`"):
        hubkit.predict(folder, "la casa")
