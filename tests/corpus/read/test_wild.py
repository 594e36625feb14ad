"""Files exactly as their makers saved them."""

import re

import pytest
from reading import read_file

from hubkit.corpus.read.documents import LONGEST

# The least characters, a phrase that the file breaks across lines or marks up, and what must be gone.
EXPECTED = {
    "17340-8.txt": (290_000, "tranquila y oscura la noche", r"Gutenberg|Chuck Greif|_|\r"),
    "17340-h.htm": (290_000, "tranquila y oscura la noche", r"Gutenberg|Chuck Greif|<|&\w+;"),
    "SPA1002_*.xml": (350_000, "Al tender en el siglo XVI una mirada", r"ELTeC|<|\t"),
    "TOS-es.srt": (1_900, "y yo solo quiero ser fantástico", r"-->|\d\d:\d\d|^\d+$"),
    "UY-ley-18331.md": (49_000, "en el ejercicio de actividades exclusivamente", r"official_number|^#|\*\*|\]\("),
    "eswiki-minidump.xml.bz2": (30_000, "es la capital de Alemania", r"\[\[|\{\{|<ref|''|Categoría:|thumb"),
    "madrid-events.csv": (340_000, "Dirigida por Marga Melià", r"vgnextchannel=ca9671"),
    "maint-guide.es.pdf": (170_000, "para el usuario común de Debian y para futuros", r"\d+ / \d+$|\. \. \. \.|\ufffe"),
    "maint-guide.es.txt.gz": (170_000, "para el usuario común de Debian y para futuros", r"\^\[\d+\]|-{20}"),
    "ubuntu-packaging-guide.epub": (90_000, "una comunidad de personas estupendas", r"<div|¶|\[https://"),
}


def prose(real_data, pattern):
    (path,) = (real_data / "wild").glob(pattern)
    pieces = read_file(path)["text"]
    assert pieces.str.len_chars().max() <= LONGEST
    return "\n\n".join(pieces)


@pytest.mark.parametrize("pattern", EXPECTED)
def test_a_file_gives_its_prose_and_nothing_else(real_data, pattern):
    least, phrase, gone = EXPECTED[pattern]
    text = prose(real_data, pattern)
    assert len(text) >= least and phrase in text
    assert re.findall(gone, text, re.MULTILINE) == []


def test_a_novel_reads_the_same_from_text_and_from_html(real_data):
    from_text = prose(real_data, "17340-8.txt").replace("--", "—")
    assert from_text == prose(real_data, "17340-h.htm").replace("Capítulos:\n\n", "")


def test_a_running_head_is_gone_from_every_page(real_data):
    assert prose(real_data, "*.pdf").count("Guía del nuevo desarrollador de Debian") <= 3
