"""Repairs that lose nothing a reader would see. A cheap search picks the few rows that need each one."""

from collections import Counter

import polars as pl

from hubkit.corpus.keys import composed

# What a UTF-8 continuation byte looks like when it is read as Latin-1 or Windows-1252.
_FOLLOWER = r"[\u0080-\u00bf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_MOJIBAKE = rf"[Â-ÅÌÎ-Ñ×-Û]{_FOLLOWER}|[à-ð]{_FOLLOWER}{{2}}|[\u0080-\u009f]|√[°©≠≥∫±]"
_INVISIBLE = r"[\x00-\x08\x0e-\x1f\x7f-\u0084\u0086-\u009f\u00ad\ufeff\ufffe\uffff]"
_SUSPECT = rf"{_MOJIBAKE}|{_INVISIBLE}|\r"


def repair(texts: pl.Series) -> tuple[pl.Series, Counter[str]]:
    """The texts without mojibake, control characters or CRLF, in NFC, and the rows changed by each repair."""
    counts: Counter[str] = Counter()
    rows = texts.str.contains(_SUSPECT).arg_true()
    if len(rows):
        suspects = texts.gather(rows)
        decoded = _without_mojibake(suspects)
        visible = decoded.str.replace_all(_INVISIBLE, "")
        counts.update(mojibake=int((decoded != suspects).sum()), control_characters=int((visible != decoded).sum()))
        texts = texts.clone().scatter(rows, visible.str.replace_all(r"\r\n?", "\n"))
    normal = composed(texts)
    counts["composition"] = 0 if normal is texts else int((normal != texts).sum())
    return normal, +counts


def _without_mojibake(texts: pl.Series) -> pl.Series:
    rows = texts.str.contains(_MOJIBAKE).arg_true()
    if not len(rows):
        return texts
    from ftfy import fix_encoding

    # Line by line, because a document can be pasted together from good and broken pieces.
    fixed = [
        "\n".join(
            fix_encoding(line) if broken else line
            for line, broken in zip(lines, lines.str.contains(_MOJIBAKE), strict=True)
        )
        for lines in texts.gather(rows).str.split("\n")
    ]
    return texts.clone().scatter(rows, fixed)
