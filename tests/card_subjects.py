"""Small artifacts with made-up measures, for the tests of cards. No model is trained."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import yaml

from hubkit.cards.write import write_card
from hubkit.core.artifact import Artifact, writing
from hubkit.core.manifest import Manifest, Measured
from hubkit.core.measures.dataset import DatasetMeasures, Size, SourceMeasures
from hubkit.core.measures.evaluation import EvaluationMeasures, Fill, ProbeResult
from hubkit.core.measures.record import Estimate, Input
from hubkit.core.measures.tasks import TaskResult
from hubkit.core.measures.training import Splitting, TokenizerMeasures, TrainingMeasures

CORPUS = Input(name="org/corpus", sha256="c" * 64, hub_id="org/corpus", revision="1" * 40, license="cc-by-sa-4.0")


def make_dataset(out, rows=12, text="La casa está junto al río.", language="es", splits=("train", "test"), **measures):
    texts = [f"{text} {number}" for number in range(rows)]
    size = Size(rows=rows, bytes=sum(len(text.encode()) for text in texts), words=7 * rows)
    fields = {
        "splits": dict.fromkeys(splits, size),
        "sources": [SourceMeasures(name="cuentos", size=size, license="cc-by-4.0", credit="Taller del barrio")],
        "rows_read": len(splits) * rows + 3,
        "dropped": {"exact_duplicate": 3},
        "redacted": {"email": 2},
        "length_histogram": {16: rows},
        "examples": [{"text": text, "source": "cuentos"}],
    }
    measured = Measured(dataset=DatasetMeasures(rules="1", **fields | measures))
    with writing(out, "dataset") as draft:
        (draft.path / "data").mkdir()
        for split in splits:
            pq.write_table(pa.table({"text": texts}), draft.path / "data" / f"{split}-00000-of-00001.parquet")
        write_card(draft.seal(Manifest(kind="dataset", language=language, license="cc-by-4.0", measured=measured)))
    return Artifact.open(out)


def make_model(out, weights=b"weights", accuracy=0.71, **measures):
    shape = {"architecture": "roberta", "parameters": 123456, "layers": 2, "width": 64, "length": 32}
    run = {"steps": 50, "tokens_seen": 25600, "corpus_tokens": 9000, "seconds": 90, "batch_size": 16}
    machine = {"hardware": "a laptop", "device": "cpu", "processors": 2, "precision": "fp32", "learning_rate": 1e-3}
    scores = {"held_out_loss": 5.5, "held_out_accuracy": 0.18, "baseline_loss": 6.75, "baseline_accuracy": 0.05}
    curve = [(512 * step, 5 + 4 / step**0.5) for step in range(1, 51)]
    splitting = Splitting(words=900, tokens_per_word=1.62, whole_word_share=0.6)
    measured = Measured(
        training=TrainingMeasures(**shape | run | machine | scores | {"loss_curve": curve} | measures),
        tokenizer=TokenizerMeasures(
            kind="byte-bpe", vocab_size=500, sample_bytes=40000, measured_on="validation", overall=splitting
        ),
    )
    manifest = Manifest(
        kind="model", language="es", license=CORPUS.license, inputs={"dataset": CORPUS}, measured=measured
    )
    with writing(out, "model") as draft:
        (draft.path / "model.safetensors").write_bytes(weights)
        (draft.path / "config.json").write_text(json.dumps({"architectures": ["RobertaForMaskedLM"]}), encoding="utf-8")
        artifact = draft.seal(manifest)
        measured.evaluation = _evaluation(manifest.files["model.safetensors"].sha256, accuracy)
        write_card(artifact)
    return Artifact.open(out)


def _evaluation(weights_sha256, accuracy):
    task = TaskResult(
        dataset=Input(name="temas", sha256="7" * 64),
        task="classification",
        split="test",
        rows=200,
        metric="accuracy",
        scores={"accuracy": Estimate(value=accuracy, low=accuracy - 0.06, high=accuracy + 0.06)},
        by_seed=[accuracy] * 3,
        baselines={"majority": 0.25},
    )
    probe = ProbeResult(
        name="gender",
        kind="bias",
        rule="pll-word",
        provenance="model-written",
        items=80,
        ties=0,
        score=Estimate(value=0.7, low=0.6, high=0.8),
        neutral=0.5,
    )
    fills = [Fill(text="Vive en una <mask>.", fills=[("casa", 0.2), ("calle", 0.1)])]
    return EvaluationMeasures(weights_sha256=weights_sha256, tasks=[task], probes=[probe], fills=fills)


def readme(artifact, name="README.md"):
    return (artifact.path / name).read_text(encoding="utf-8")


def edit(artifact, old, new, name="README.md"):
    """Change a card as a person would."""
    text = readme(artifact, name)
    assert old in text
    (artifact.path / name).write_text(text.replace(old, new, 1), encoding="utf-8")


def metadata(text):
    """As the Hub's client reads it."""
    return yaml.safe_load(text.split("---\n")[1])
