import gzip
import io
import pickle
import subprocess
import sys
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from reading import saved, zipped

from hubkit.core.errors import HubkitError
from hubkit.corpus.read.documents import read_documents
from hubkit.corpus.read.gather import gather
from hubkit.corpus.read.settings import ReadSettings


@pytest.fixture
def find(tmp_path):
    return lambda source, **options: gather(source, tmp_path / "work", ReadSettings.parse(options))


def contents(gathered):
    return {
        file.name: [text for frame in read_documents(file, ReadSettings()) for text in frame["text"]]
        for file in gathered.files
    }


def test_a_folder_names_what_it_leaves_and_no_name_chooses_a_split(tmp_path, find):
    for name in ["test_de_lectura.txt", "novelas.txt", "dev/cancio\u0301n.txt", ".git/config", "README.md", "~$a.docx"]:
        saved(tmp_path / "textos", name, "Hola.")
    found = find(tmp_path / "textos")
    assert [file.name for file in found.files] == ["dev/canción.txt", "novelas.txt", "test_de_lectura.txt"]
    assert {file.split for file in found.files} == {None}
    assert set(found.unused) == {".git", "README.md", "~$a.docx"}
    assert pickle.loads(pickle.dumps(found)) == found
    assert contents(find(tmp_path / "textos/README.md")) == {"README.md": ["Hola."]}


def test_a_link_out_of_a_folder_is_not_followed(tmp_path, find):
    saved(tmp_path / "textos", "a.txt", "Hola.")
    (tmp_path / "textos/b.txt").symlink_to(saved(tmp_path, "privado.txt", "SECRETO"))
    (tmp_path / "textos/bucle").symlink_to(tmp_path / "textos")
    found = find(tmp_path / "textos")
    assert contents(found) == {"a.txt": ["Hola."]} and set(found.unused) == {"b.txt", "bucle"}


def test_a_build_inside_its_source_is_not_read_again(tmp_path, find):
    for name in ["a.txt", "out/hubkit.json", "out/data/train-0.txt", ".out.hubkit-work/x.txt"]:
        saved(tmp_path / "textos", name, "Hola.")
    for source in (tmp_path / "textos", tmp_path / "textos/**/*.txt"):
        found = find(source)
        assert list(contents(found)) == ["a.txt"] and not found.unused


def test_globs(tmp_path, find, monkeypatch):
    for name in ["t [1]/a.txt", "t [1]/b/c.txt", "t [1]/d.csv"]:
        saved(tmp_path, name, "Hola.")
    assert list(contents(find(tmp_path / "t [1]/**/*.txt"))) == ["a.txt", "b/c.txt"]
    monkeypatch.chdir(tmp_path / "t [1]")
    assert [file.name for file in find("**").files] == ["a.txt", "b/c.txt", "d.csv"]
    with pytest.raises(HubkitError, match="No file matches"):
        find("*.pdf")


@pytest.mark.parametrize("source", ["nada.txt", "textos/nada.txt", ""])
def test_a_missing_file_is_not_looked_for_on_the_hub(find, hub, source):
    with pytest.raises(HubkitError, match="There is no file or folder"):
        find(source)
    assert not hub.requests


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in members:
            member = tarfile.TarInfo(name)
            if isinstance(content, bytes):
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
            else:
                member.type, member.linkname = tarfile.SYMTYPE, str(content)
                archive.addfile(member)
    return buffer.getvalue()


def test_archives_within_archives(tmp_path, find):
    inner = tarred([("./b.txt.gz", gzip.compress(b"Dos.")), ("c.txt", b"Tres."), ("c.txt", b"Cuatro.")])
    found = find(saved(tmp_path, "a.ZIP", zipped({"año\\a.txt": "Uno.", "t.tar.gz": inner, "__MACOSX/._a.txt": "x"})))
    read = contents(found)
    assert read["a.ZIP/año/a.txt"] == ["Uno."] and read["a.ZIP/t.tar.gz/b.txt.gz"] == ["Dos."]
    assert sorted(read.values()) == [["Cuatro."], ["Dos."], ["Tres."], ["Uno."]]
    assert list(found.unused) == ["a.ZIP/__MACOSX/._a.txt"]


def test_an_archive_writes_and_reads_nothing_outside_its_folder(tmp_path, find):
    secret = saved(tmp_path, "privado.txt", "SECRETO")
    escapes = [("../../../fuera.txt", b"x"), (str(tmp_path / "absoluto.txt"), b"x"), ("a.txt", b"Hola.")]
    for name, content in {"a.tgz": tarred([*escapes, ("enlace.txt", secret)]), "a.zip": zipped(dict(escapes))}.items():
        found = find(saved(tmp_path, name, content))
        assert contents(found) == {f"{name}/a.txt": ["Hola."]}
        assert "outside" in found.unused[f"{name}/fuera.txt"]
    assert {path.name for path in tmp_path.iterdir()} == {"privado.txt", "a.tgz", "a.zip", "work"}


def test_archives_past_a_limit_or_damaged_are_refused(tmp_path, find):
    nested = zipped({"a.txt": "Hola."})
    for _ in range(3):
        nested = zipped({"a.zip": nested})
    swelling = zipped({"a.txt": b" " * 20_000_000})
    for name, content, cause in [
        ("deep.zip", nested, "more than 3 deep"),
        ("swelling.zip", zipped({f"{number}.zip": swelling for number in range(9)}), "--max-expansion"),
        ("cut.zip", nested[:50], "damaged"),
        ("cut.tar.gz", tarred([("a.txt", bytes(range(256)) * 99)])[:200], "damaged"),
    ]:
        with pytest.raises(HubkitError, match=f"{name}.*{cause}"):
            find(saved(tmp_path, name, content))


@pytest.fixture(scope="module")
def site():
    pages = {
        "/a%C3%B1o.csv": ("application/octet-stream", b"text\nHola.\n", 11),
        "/noticia": ("text/html", b"<p>Hola.</p>", 12),
        "/cut.txt": ("text/plain", b"Hola", 99),
        "/endless.txt": ("text/plain", b"a" * 5000, None),
    }

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if (page := pages.get(self.path.partition("?")[0])) is None:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Type", page[0])
            if page[2]:
                self.send_header("Content-Length", page[2])
            self.end_headers()
            self.wfile.write(page[1])

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_url_is_read_and_its_secrets_are_not_kept(site, find):
    found = find(f"{site}/año.csv?token=SECRETO")
    assert contents(found) == {"año.csv": ["Hola."]} and found.url == f"{site}/año.csv"
    assert contents(find(f"{site}/noticia")) == {"noticia.html": ["Hola."]}


@pytest.mark.parametrize(
    ("page", "cause"), [("nada", "404"), ("cut.txt", "cut short"), ("endless.txt", "--max-download")]
)
def test_a_failed_download_says_why(site, find, page, cause):
    with pytest.raises(HubkitError, match=cause) as caught:
        find(f"{site}/{page}?token=SECRETO", max_download="1kb")
    assert "SECRETO" not in str(caught.value)


def test_a_dataset_in_memory_keeps_its_splits_and_its_selection(find):
    import datasets

    rows = datasets.Dataset.from_dict({"text": ["uno", "dos", "tres"]})
    found = find(datasets.DatasetDict(train=rows.select([2, 0]), test=rows.select([1])))
    assert contents(found) == {"test.parquet": ["dos"], "train.parquet": ["tres", "uno"]}
    assert [file.split for file in found.files] == ["test", "train"]
    assert find(rows).files == find(rows).files and find(rows).files[0].split is None
    with pytest.raises(HubkitError, match="not int"):
        find(7)


def test_plain_formats_import_no_other_parser(tmp_path):
    script = (
        "import sys, pathlib; from hubkit.corpus.read import documents as d, gather as g; s = g.ReadSettings()\n"
        "print([len(list(d.read_documents(f, s))) for f in g.gather(sys.argv[1], pathlib.Path(sys.argv[2]), s).files],"
        "{'lxml', 'openpyxl', 'pypdfium2', 'markdown_it', 'datasets', 'torch'} & set(sys.modules))"
    )
    saved(tmp_path / "t", "a.txt", "Hola.")
    saved(tmp_path / "t", "a.jsonl", '{"text": "Hola."}')
    command = [sys.executable, "-c", script, tmp_path / "t", tmp_path / "work"]
    assert subprocess.check_output(command, encoding="utf-8").strip() == "[1, 1] set()"
