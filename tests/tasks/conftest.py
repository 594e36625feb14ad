import pytest


@pytest.fixture(scope="session")
def encoder_folder(tmp_path_factory):
    from task_fixtures import make_model

    return make_model(tmp_path_factory.mktemp("models") / "encoder")
