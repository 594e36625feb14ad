import json
import shutil

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from hubkit import HubkitError
from hubkit.core.artifact import file_sha256
from hubkit.models.architecture import Shape
from hubkit.models.forward import build_model
from hubkit.models.kinds import ARCHITECTURES, kind_of
from hubkit.models.loading import _load_as_saved, auto_class, load_model
from hubkit.tokenizer.loading import SpecialIds


@pytest.mark.parametrize("name", [name for name, spec in ARCHITECTURES.items() if spec.stock])
def test_the_short_way_gives_the_model_that_transformers_loads(name, tmp_path):
    build_model(name, Shape(2, 64, 50, 64), SpecialIds(0, 2, 1, 4)).save_pretrained(tmp_path)
    config = json.loads((tmp_path / "config.json").read_bytes())
    kind = kind_of(config)
    ours, theirs = _load_as_saved(tmp_path, config, kind), auto_class(kind).from_pretrained(tmp_path)
    for tensors in ("named_parameters", "named_buffers"):  # tied weights are listed once
        torch.testing.assert_close(dict(getattr(ours, tensors)()), dict(getattr(theirs, tensors)()), rtol=0, atol=0)
    assert all(weight.requires_grad for weight in ours.parameters())
    assert ours.config.to_json_string() == theirs.config.to_json_string()
    if isinstance(ours, transformers.GenerationMixin):
        assert ours.generation_config.to_json_string() == theirs.generation_config.to_json_string()


def test_weights_that_are_not_exactly_the_model_s_are_converted_or_refused(tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    file, weights = folder / "model.safetensors", load_file(tiny_model / "model.safetensors")
    save_file({name: value.half() for name, value in weights.items()}, file, {"format": "pt"})
    loaded = load_model(folder)
    assert loaded.model.dtype == torch.float32 and loaded.identity.sha256 == file_sha256(file)
    save_file({name: value for name, value in weights.items() if "lm_head" not in name}, file, {"format": "pt"})
    with pytest.raises(HubkitError, match="no trained fill-mask head"):
        load_model(folder)
    file.write_bytes(b"damaged")
    with pytest.raises(HubkitError, match="cannot be loaded"):
        load_model(folder)
