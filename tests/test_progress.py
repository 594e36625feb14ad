import gzip
import json
import re
import time

from corpora import build, prose

from hubkit.core import progress
from hubkit.corpus import shards
from hubkit.corpus.read import files


def test_one_large_file_shows_its_progress_in_plain_lines(tmp_path, monkeypatch, capsys):
    lines = "".join(json.dumps({"text": prose(number)}) + "\n" for number in range(1500))
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    write = shards.Shard.write

    def slowly(shard, part, content):
        time.sleep(0.03 * (part == "raw"))
        write(shard, part, content)

    for module, name, value in [
        (progress, "SECONDS_BETWEEN_LOG_LINES", 0),
        (progress, "SECONDS_BETWEEN_LOOKS", 0.005),
        (files, "SAMPLE_BYTES", 20_000),
        (files, "BLOCK", 20_000),
        (shards, "SHARD_BYTES", 60_000),
        (shards.Shard, "write", slowly),
    ]:
        monkeypatch.setattr(module, name, value)
    monkeypatch.setenv("FORCE_COLOR", "1")
    build(tmp_path / "a.jsonl.gz", tmp_path / "out")
    log = capsys.readouterr().err
    shares = [int(share) for share in re.findall(r"^Reading: (\d+)%, 0:00:\d\d left$", log, re.MULTILINE)]
    assert shares == sorted(shares) and len({share for share in shares if 0 < share < 100}) >= 3
    assert "\x1b" not in log and "\r" not in log


def test_a_notebook_gets_one_line_that_is_rewritten_and_then_cleared(monkeypatch, capsys):
    monkeypatch.setattr("rich.console._is_jupyter", lambda: True)
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_NOTEBOOK_LINES", 0)
    with progress.track("Training", 4) as update:
        update(1, "loss 7.00")
        update(2)
    lines = [line.rstrip() for line in capsys.readouterr().err.split("\r")]
    assert lines == ["Training: 25%, 0:00:00 left, loss 7.00", "Training: 50%, 0:00:00 left", "", ""]
