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


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["HUBKIT_CACHE"] = str(tmp_path_factory.mktemp("cache"))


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
