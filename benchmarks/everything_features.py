"""The rows of everything.py. One description gives both the command and the Python call."""

from dataclasses import dataclass, field

SCALES = (1, 10)
SPANISH = {"language": "es", "license": "cc-by-sa-4.0"}
SENTENCE = "El gobierno anunció un plan para las escuelas. "


@dataclass(frozen=True)
class Feature:
    size: str  # of the small input, in words
    command: str  # its words; {0} and {1} place arguments that the command does not take in order
    function: str | None = None
    arguments: tuple = ()
    options: dict = field(default_factory=dict)
    peer: tuple[str, str] | None = None  # its name, and its function in everything_peers.py

    def command_line(self):
        if self.command == "import hubkit":
            return ["-c", self.command]
        words = [word.format(*self.arguments) for word in self.command.split()]
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in self.options.items()]
        return ["-m", "hubkit", *words, *(() if "{" in self.command else self.arguments), *flags]


def features(n):
    """By name, for inputs `n` times the small size. everything_inputs.py makes the files."""
    return _without_torch(n) | _training(n) | _using(n)


def _without_torch(n):
    corpus, out = f"corpus-{n}", {"out": "out/result"}
    parallel = SPANISH | out | {"task": "parallel"}
    return {
        "import": Feature("", "import hubkit"),
        "help": Feature("", "--help"),
        "build": Feature("10 files, 2 MB", "dataset build", "build_dataset", (f"texts-{n}",), SPANISH | out),
        "build-labelled": Feature("10,000 pairs", "dataset build", "build_dataset", (f"pairs-{n}.jsonl",), parallel),
        "check": Feature("2 MB", "dataset check", "check_dataset", (corpus,)),
        "card": Feature("2 MB", "card write", "update_card", (corpus,)),
        "card-check": Feature("2 MB", "card check", "check_card", (corpus,)),
        "review": Feature("2 MB", "review", "review", (corpus,), out),
        "catalog": Feature("3 datasets", "catalog", "build_catalog", (f"shelf-{n}",), out),
        "push": Feature("2 MB", "push", "push", (f"shelf-{n}/0", "org/corpus"), peer=("`upload_folder`", "upload")),
        "run": Feature("a 2 MB corpus", "run", "run_recipe", (f"corpus-{n}.yaml",), out),
        "init": Feature("", "init", "init_community", ("out/community",), {"language": "es", "org": "org"}),
        "status": Feature("2 recipes", "status", "community_status", (f"community-{n}",)),
    }


def _training(n):
    corpus, out = f"corpus-{n}", {"out": "out/result"}
    steps = out | {"steps": 2 * n, "batch_size": 16}
    tiny = steps | {"tokenizer": "tokenizer", "size": "tiny"}
    tuning = out | {"seeds": 1, "train_rows": 48 * n, "test_rows": 16 * n, "epochs": 1}
    trainer = ("`map`, `Trainer`", "pretrain")
    return {
        "tokenizer": Feature(
            "2 MB", "tokenizer train", "train_tokenizer", (corpus,), out, ("tokenizers", "train_tokenizer")
        ),
        "tokenizer-compare": Feature(
            "2 MB", "tokenizer compare", "compare_tokenizers", ("tokenizer",), {"data": corpus}
        ),
        "train": Feature("2 MB, 2 steps", "train", "train", (corpus,), tiny, trainer),
        "train-causal": Feature("2 MB, 2 steps", "train", "train", (corpus,), tiny | {"objective": "clm"}, trainer),
        "distil": Feature("2 MB, 2 steps", "train", "train", (corpus,), steps | {"teacher": "encoder"}),
        "trim": Feature("2 MB", "trim", "trim_vocabulary", ("encoder", corpus), out),
        "finetune": Feature(
            "48 rows", "finetune", "finetune", ("encoder", "reviews"), tuning, ("`Trainer`", "finetune")
        ),
        "finetune-parallel": Feature(
            "48 pairs", "finetune", "finetune", ("encoder", "parallel"), tuning | {"test_rows": 2 * n}
        ),
        "plan": Feature("2 MB, a 1 s trial", "plan", "plan_recipe", ("model.yaml",), {"trial": "1s"}),
        "demo": Feature("", "demo", "run_demo", ("out/demo",)),
    }


def _using(n):
    rows, text = f"sentences-{n}.jsonl", SENTENCE * n
    writing = {"max_tokens": 10 * n, "temperature": 1, "seed": 0}
    return {
        "evaluate": Feature("30 words", "evaluate", "evaluate", ("foreign",), {"data": f"corpus-{n}", "words": 30 * n}),
        "probe": Feature("gender", "evaluate", "evaluate", ("foreign",), {"probe": "gender"}),
        "score": Feature("20 sentences", "score", "score", ("encoder", f"lines-{n}.txt"), peer=("minicons", "score")),
        "fill-mask": Feature(
            "1 sentence", "fill-mask", "fill_mask", ("encoder", f"{text}Es <mask>."), peer=("`pipeline`", "fill_mask")
        ),
        "predict": Feature("1 sentence", "predict", "predict", ("classifier", text), peer=("`pipeline`", "classify")),
        "zero-shot": Feature(
            "100 sentences",
            "predict {0} --data {1}",
            "label_dataset",
            ("encoder", rows),
            {"labels": "casa,trabajo", "out": "out/rows"},
        ),
        "generate": Feature("10 tokens", "generate", "generate", ("causal", "El"), writing, ("`generate`", "generate")),
        "embed": Feature(
            "100 sentences",
            "embed",
            "embed",
            ("encoder", rows),
            {"out": "out/rows"},
            ("sentence-transformers", "embed"),
        ),
    }
