import gzip
import json
import pickle
import zlib

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from reading import read, read_file, saved, texts, zipped

from hubkit.core.errors import HubkitError
from hubkit.corpus.read import limits
from hubkit.corpus.read.limits import Unusable

DEEP = 50_000
LAUGHS = "".join(f'<!ENTITY a{level + 1} "{f"&a{level};" * 10}">' for level in range(10))

PAST_A_LIMIT = {
    "deep.json": (lambda: "[" * DEEP + "]" * DEEP, "nested too deeply"),
    "deep.jsonl": (lambda: '{"text": "a"}\n{"text": ' + "[" * DEEP + "]" * DEEP + "}", "line 2, is nested too deeply"),
    "deep.xml": (lambda: "<a>" * DEEP + "</a>" * DEEP, "depth"),
    "deep.html": (lambda: "<div>" * DEEP + "a", "nested too deeply"),
    "deep.md": (lambda: ">" * DEEP + " a", "nested too deeply"),
    "rules.html": (
        lambda: "<style>p b b b b b b {display: none}</style><p>a</p>" + "<b>" * 200,
        "too many style rules",
    ),
    "deep-style.html": (lambda: "<style>p {color:" + "(" * DEEP + "}</style><p>a", "nested too deeply"),
    "laughs.xml": (lambda: f'<!DOCTYPE a [<!ENTITY a0 "ja">{LAUGHS}]><a>&a10;</a>', "amplification"),
    "line.txt": (lambda: "uno\n" + "a" * (limits.MAX_ROW + 9), "line 2, is longer than"),
    "wide.csv": (lambda: "a," * 2000 + "text\n" + "1," * 2000 + "b\n", "1,000 columns"),
    "wide.json": (lambda: json.dumps([{f"k{number}": 1} for number in range(2000)]), "1,000 columns"),
    "tags.html": (lambda: "<b>" * (limits.MAX_ELEMENTS + 1), "elements"),
    "swelling.txt.gz": (lambda: gzip.compress(b"hola.\n" * 10**6) * 20, "--max-expansion"),
    "swelling.docx": (lambda: zipped({"word/document.xml": b" " * 60_000_000}), "--max-expansion"),
    "swelling.pdf": (lambda: b"%PDF-1.4\n" + (b"stream\n" + zlib.compress(b" " * 10**7)) * 9, "--max-expansion"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(tmp_path, name):
    content, cause = PAST_A_LIMIT[name]
    with pytest.raises(HubkitError, match=cause) as caught:
        read(tmp_path, name, content())
    assert name in str(caught.value) and not isinstance(caught.value, Unusable)


def test_the_expansion_limit_can_be_raised(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION", 1000)
    packed = gzip.compress(b"hola.\n" * 50_000)
    with pytest.raises(HubkitError, match="200 times"):
        read(tmp_path, "a.txt.gz", packed)
    assert len(texts(tmp_path, "a.txt.gz", packed, max_expansion=5000)) == 50_000


def test_a_value_repeated_in_parquet_counts_each_time(tmp_path):
    repeated = pa.DictionaryArray.from_arrays([0] * 5000, ["a " * 500_000])
    pq.write_table(pa.table({"text": repeated}), tmp_path / "a.parquet", store_schema=False)
    with pytest.raises(HubkitError, match="--max-expansion"):
        read_file(tmp_path / "a.parquet")


@pytest.mark.parametrize(
    "doctype", ['[<!ENTITY x SYSTEM "{text}">]', 'SYSTEM "{dtd}"', '[<!ENTITY % d SYSTEM "{dtd}">%d;]']
)
def test_xml_loads_nothing_from_outside(tmp_path, doctype):
    text, dtd = saved(tmp_path, "s.txt", "SECRETO"), saved(tmp_path, "s.dtd", '<!ENTITY x "SECRETO">')
    xml = f"<!DOCTYPE a {doctype.format(text=text.as_uri(), dtd=dtd.as_uri())}><a><body><p>Hola &x;</p></body></a>"
    for name, content in {"a.xml": xml, "a.odt": zipped({"META-INF/manifest.xml": "", "content.xml": xml})}.items():
        with pytest.raises(HubkitError, match="line 1") as caught:
            read(tmp_path, name, content)
        assert "SECRETO" not in str(caught.value)


def test_an_unusable_file_can_be_reported_by_a_worker():
    assert pickle.loads(pickle.dumps(Unusable("a.pdf", "it has no text"))).reason == "it has no text"
