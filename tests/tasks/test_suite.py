import pytest

from hubkit.core.errors import HubkitError
from hubkit.tasks.data import read_task
from hubkit.tasks.settings import TaskSettings
from hubkit.tasks.suite import open_tasks


def test_a_named_task_loads_its_subset_from_the_hub(hub):
    card = """---
configs:
- config_name: spa_Latn
  data_files: [{split: train, path: es/a.tsv}, {split: test, path: es/b.tsv}]
- config_name: grn_Latn
  data_files: gn/a.tsv
---
"""
    header = "index_id\tcategory\ttext\n"
    files = {
        "README.md": card,
        "es/a.tsv": f"{header}1\ttravel\tSale el tren.\n2\tsports\tGanó la copa.\n3\thealth\tTiene fiebre.\n",
        "es/b.tsv": f"{header}4\tsports\tMarcó un gol.\n",
        "gn/a.tsv": f"{header}1\ttravel\tKuarahy.\n",
    }
    hub.add_repo("Davlan/sib200", "dataset", {name: text.encode() for name, text in files.items()})
    [view] = open_tasks(["suite:topic"], "es-MX")
    assert (view.identity.hub_id, view.rows("train")) == ("Davlan/sib200", 3) and view.identity.revision
    [example] = read_task(view, TaskSettings()).test
    assert (example.text, example.target) == ("Marcó un gol.", "sports")


def test_the_whole_suite_loads_from_its_makers_files(real_data):
    found = {view.identity.name: view for view in open_tasks(["suite"], "es", real_data / "tasks")}
    assert {name: (view.task, len(view.labels), view.rows("train")) for name, view in found.items()} == {
        "sib200-topic": ("classification", 7, 701),
        "muchocine-sentiment": ("classification", 5, 3878),
        "conll2002-entities": ("tagging", 9, 8323),
        "ud-gsd-pos": ("tagging", 17, 1400),
        "pawsx-paraphrase": ("pairs", 2, 2000),
        "xquad-qa": ("qa", 0, 1190),
    }
    assert found["conll2002-entities"].rows("test") == 1517


@pytest.mark.parametrize(
    ("name", "language", "message"),
    [("suite:temas", "es", "choose from topic"), ("suite", "gn", "no suite"), ("suite:qa", "es", "xquad.es.json")],
)
def test_what_the_suite_lacks_is_named(tmp_path, name, language, message):
    with pytest.raises(HubkitError, match=message):
        open_tasks([name], language, tmp_path)
