"""A community's repository, its forms and its recipes, for tests."""

import json
import subprocess

from ruamel.yaml import YAML

from hubkit.community.propose import FORM
from hubkit.community.scaffold import init_community

ORG, SOURCE = "comunidad", "fuentes/textos"
ANSWERS = {
    "name": "Cuentos del Ñandú",
    "link": f"https://huggingface.co/datasets/{SOURCE}",
    "license": "apache-2.0",
    "variety": "MX",
    "credit": "Model-written sample",
    "consent": "Los escribió un modelo.",
    "agreement": "- [x] Sí",
}
MODEL = {"steps": 3, "layers": 2, "width": 64, "length": 32, "vocab_size": 400, "precision": "fp32"}
MODEL |= {"batch_size": 64, "learning_rate": 0.003}  # so that three steps beat word frequencies, as a release must


def new_community(root, language="es", source=None):
    init_community(root, language=language, org=ORG, source=source)
    # So short that each slice makes exactly one step.
    edit(root / "community.yaml", lambda settings: settings["training"].update(slice=0.001))
    return root


def edit(path, change):
    document = YAML().load(path)
    change(document)
    YAML().dump(document, path)


def write_recipe(root, name="cuentos", sources=SOURCE, model=None, **sections):
    recipe = {"dataset": {"sources": sources, "language": "es", "license": "apache-2.0"}}
    recipe["push"] = {"dataset": f"{ORG}/{name}", "public": True}
    if model is not None:
        recipe |= {"model": MODEL | model, "evaluation": {"words": 20, "probe": ["gender"]}}
        recipe["push"]["model"] = f"{ORG}/{name}-roberta"
    for section, settings in sections.items():
        recipe[section] = recipe.get(section, {}) | settings
    path = root / "recipes" / f"{name}.yaml"
    path.write_text(json.dumps(recipe), encoding="utf-8")
    return path


def issue_event(root, action="labeled", label="approved", **changes):
    """An event whose issue is the form as GitHub lays it out."""
    answers = ANSWERS | changes
    fields = YAML().load(root / FORM)["body"]
    parts = [f"### {field['attributes']['label']}\n\n{answers.get(field['id']) or '_No response_'}" for field in fields]
    issue = {"number": 7, "state": "open", "body": "\n\n".join(parts).replace("\n", "\r\n")}
    return {"action": action, "label": {"name": label}, "issue": issue, "repository": {"default_branch": "main"}}


def git(root, *arguments):
    identity = ["-c", "user.name=Ana", "-c", "user.email=ana@example.org", "-c", "commit.gpgsign=false"]
    done = subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True, encoding="utf-8")
    return done.stdout.strip()


def commit_all(root):
    if not (root / ".git").exists():
        git(root, "init", "--initial-branch", "main")
    git(root, "add", ".")
    git(root, "commit", "--message", "Change")
    return git(root, "rev-parse", "HEAD")
