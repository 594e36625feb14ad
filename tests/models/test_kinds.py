import pytest
from transformers.models.auto import modeling_auto

from hubkit.models.kinds import head_of, kind_of


@pytest.mark.parametrize(
    ("kind", "table"),
    [
        ("masked", "MASKED_LM"),
        ("causal", "CAUSAL_LM"),
        ("classifier", "SEQUENCE_CLASSIFICATION"),
        ("tagger", "TOKEN_CLASSIFICATION"),
    ],
)
def test_the_kind_of_each_stock_class_is_the_one_that_transformers_lists(kind, table):
    listed = getattr(modeling_auto, f"MODEL_FOR_{table}_MAPPING_NAMES")
    # BART and its like are listed as masked models, and XLM as both masked and causal.
    other = {"masked": modeling_auto.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES}
    other["causal"] = modeling_auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES
    classes = set(listed.values()) - set(other.get(kind, {}).values())
    assert len(classes) > 20 and {name for name in classes if kind_of({"architectures": [name]}) != kind} == set()


@pytest.mark.parametrize(
    ("saved", "encoder_decoder", "kind", "task"),
    [
        ("FlaubertWithLMHeadModel", False, "masked", "fill-mask"),
        ("BartForSequenceClassification", True, "classifier", "text-classification"),
        ("MT5ForConditionalGeneration", True, "seq2seq", "text2text-generation"),
        ("WhisperForConditionalGeneration", True, "seq2seq", None),
        ("ElectraForPreTraining", False, "encoder", None),
    ],
)
def test_a_card_claims_a_task_only_where_the_class_tells_it(saved, encoder_decoder, kind, task):
    config = {"architectures": [saved], "is_encoder_decoder": encoder_decoder}
    assert (kind_of(config), head_of(config)) == (kind, task)
