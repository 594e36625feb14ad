"""The code on the card of a model that opens in torch alone.

It is taken from the architecture's file, which is parsed and not imported, since cards are written without torch.
"""

import ast
import re
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hubkit.models.kinds import ARCHITECTURES, TASK_KINDS, Kind, kind_of

_OUTPUTS = """encoding = tokenizer.encode({text})
with torch.no_grad():
    outputs = model.output(STATES(model, torch.tensor([encoding.ids]), None))[0]
"""
_ENCODER_EXAMPLES: dict[Kind, str] = {
    "masked": """gap = encoding.ids.index(tokenizer.token_to_id({mask}))
print([tokenizer.decode([token]) for token in outputs[gap].topk(5).indices.tolist()])""",
    "classifier": """scores = outputs.mean(0)
print(config["id2label"][str(scores.argmax().item())] if len(scores) > 1 else scores.item())""",
    "tagger": """for word in sorted(set(encoding.word_ids) - {{None}}):
    first, end = encoding.word_to_tokens(word)
    print(tokenizer.decode(encoding.ids[first:end]), config["id2label"][str(outputs[first].argmax().item())])""",
    "span": """start, end = outputs.argmax(0).tolist()
print(tokenizer.decode(encoding.ids[start : end + 1]))""",
}
_TASK_HEAD = """
width = config["hidden_size"] * config.get("directions", 1)
model.output = torch.nn.Linear(width, len(config.get("id2label", range(2))))"""


def plain_torch_source(config: Mapping[str, Any]) -> tuple[list[str], str, str]:
    """The definitions that the other two use, the code that builds the layers, and an example to fill in."""
    source = Path(__file__).with_name(f"{ARCHITECTURES[config['model_type']].module}.py").read_text(encoding="utf-8")
    lines, nodes, kind = source.splitlines(), ast.parse(source).body, kind_of(config)
    defined: dict[str, ast.stmt]
    defined = {node.name: node for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    defined |= {ast.unparse(node.targets[0]): node for node in nodes if isinstance(node, ast.Assign)}
    in_order = sorted(defined.items(), key=lambda named: named[1].lineno)
    texts = {name: "\n".join(lines[node.lineno - 1 : node.end_lineno]) for name, node in in_order}
    layers = textwrap.dedent("\n".join(texts.pop("plain_torch").splitlines()[1:-1]))  # without `def` and `return`
    layers += _TASK_HEAD * (kind in TASK_KINDS)
    if "EXAMPLE" in texts:
        example = ast.literal_eval(texts.pop("EXAMPLE").partition("=")[2])
    else:
        states = "lm_states" if kind == "masked" and "lm_states" in texts else "hidden_states"
        example = _OUTPUTS.replace("STATES", states) + _ENCODER_EXAMPLES.get(kind, "print(outputs)")
    used: list[str] = []
    for name in reversed(texts):  # so a definition must stand above those that use it
        if any(re.search(rf"(?<![\w.]){name}\b", code) for code in (layers, example, *used)):
            used.append(texts[name])
    return used[::-1], layers, example
