import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["stand_in_hub"]

settings.register_profile("quick", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("quick")

# The suite runs one process a core.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ["HUBKIT_LANG"] = "en"  # whatever the developer's locale


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["HUBKIT_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session", autouse=True)
def quiet_subprocesses():
    """They lack pytest's filters, and would print other libraries' encoding warnings among hubkit's messages."""
    os.environ.pop("PYTHONWARNDEFAULTENCODING", None)


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("HUBKIT_TEST_DATA")
    if not folder:
        pytest.skip("HUBKIT_TEST_DATA does not name the folder of real data")
    return Path(folder)


@pytest.fixture
def cli(capsys):
    """Run the command in this process: `cli("dataset", "check", folder).returncode`."""
    from hubkit.cli.main import main

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return subprocess.CompletedProcess(arguments, stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def hubkit_command():
    """The start of a command line that runs hubkit in a process of its own."""
    return [sys.executable, "-m", "hubkit"]


@pytest.fixture(scope="session")
def sample_texts():
    from hubkit.languages import pack_path

    return pack_path("es", "sample") / "textos.jsonl"


@pytest.fixture(scope="session")
def tiny_corpus(tmp_path_factory, sample_texts):
    """The folder of a dataset built from the Spanish sample. Copy it before changing it."""
    import hubkit

    out = tmp_path_factory.mktemp("shared") / "corpus"
    return hubkit.build_dataset(sample_texts, out=out, language="es", license="apache-2.0").path


@pytest.fixture(scope="session")
def tiny_tokenizer(tiny_corpus):
    import hubkit

    return hubkit.train_tokenizer(tiny_corpus, out=tiny_corpus.with_name("tokenizer"), vocab_size=600).path


@pytest.fixture(scope="session")
def tiny_model(tiny_corpus, tiny_tokenizer):
    """The folder of a 2x64 RoBERTa that beats word frequencies. Copy it before changing it."""
    import hubkit

    shape = {"layers": 2, "width": 64, "length": 64, "precision": "fp32"}
    return hubkit.train(
        tiny_corpus, out=tiny_corpus.with_name("model"), tokenizer=tiny_tokenizer, steps=60, **shape
    ).path


def pytest_make_parametrize_id(val, argname):
    """An archive's bytes hold the time, and workers that name a test differently refuse to run."""
    return argname if isinstance(val, bytes) else None
