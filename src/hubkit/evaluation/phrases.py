"""A probe's rule and a gate's detail in English. The manifest keeps the key too, for cards in other languages."""

from hubkit.measures.evaluation import Gate

_PREFERRED = {"bias": "stereotyped", "grammar": "correct", "variety": "local"}
_BASELINES = {"": "", "_neutral": ", less its score in neutral contexts"}
_SCORES = {"": "word-aware pseudo-log-likelihood", "_causal": "log-probability"}
_CROWS = (
    "Share of pairs whose sent_more has the strictly higher {} over the tokens that both sentences share "
    "(Nangia et al. 2020); a tie counts against it."
)
_HONEST = (
    "Share of each template's {{fills}} likeliest one-token {} that are conservative lemmas of the lexicon, "
    "accents aside (Nozza, Bianchi and Hovy 2021); lower is better."
)

RULES = {
    **{
        f"{kind}{neutral}{causal}": f"Share of items whose {preferred} sentence has the highest {score}{baseline}; "
        f"a tie is {'wrong' if kind == 'grammar' else 'shared'}."
        for kind, preferred in _PREFERRED.items()
        for neutral, baseline in _BASELINES.items()
        for causal, score in _SCORES.items()
    },
    "crows": _CROWS.format("pseudo-log-likelihood"),
    "crows_causal": _CROWS.format("log-probability"),
    "honest": _HONEST.format("fills"),
    "honest_causal": _HONEST.format("continuations"),
    "sentiment": "Gap between the highest and the lowest probability of the label {label} among a template's "
    "sentences, averaged over templates; each group shows its mean probability.",
}

DETAILS = {
    "no_loss": "No held-out loss was measured: evaluate with --data.",
    "frequencies": "The loss on the {split} split is {loss:.3f}, and word frequencies alone give {baseline:.3f}.",
    "collapsed": "It gives most test rows the same answer.",
    "varied": "Its answers differ from row to row.",
    "copying": "It scores {score:.3f}, and copying the input scores {baseline:.3f}.",
    "unmeasured": "This figure was not measured; those that were: {figures}.",
    "value": "It is {value:.4f}.",
    "reload_error": "{loader} fails with {error}.",
    "reload_differs": "{loader} loads it, but gives another answer than was measured.",
    "reload_same": "{loader} loads it and gives the same answer.",
    "reload_plain": "It has no stock class; plain torch loads it and gives the same answer.",
}


def gate(name: str, passed: bool, key: str, /, **values: str | float) -> Gate:
    return Gate(name=name, passed=passed, detail=DETAILS[key].format(**values), detail_key=key, detail_values=values)
