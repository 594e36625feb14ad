"""`hubkit generate`: a causal model continues a text, and an encoder-decoder rewrites one."""

import secrets
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from tokenizers.decoders import DecodeStream
from transformers import LogitsProcessorList

from hubkit.core.artifact import StrPath
from hubkit.core.errors import HubkitError
from hubkit.core.progress import say
from hubkit.inference.batches import check_numbers
from hubkit.inference.score import REPLACEMENT_CHARACTER
from hubkit.inference.scorer import start_id
from hubkit.inference.settings import GenerateSettings
from hubkit.models.hardware import choose_hardware, isolated
from hubkit.models.loading import Loaded, load_model, model_kind
from hubkit.tasks.predict import check_text
from hubkit.tasks.seq2seq import Writer, load_seq2seq
from hubkit.tasks.windows import MAX_LENGTH

USUAL_TEMPERATURE = 0.8
COLDEST = 0.001  # below this, dividing by it overflows, and the likeliest token wins anyway
USUAL_TOKENS = 100
CHARACTERS_PER_TOKEN = 4
# Bytes that spell no character, and control codes, which a terminal would obey.
_UNWRITTEN = dict.fromkeys({ord(REPLACEMENT_CHARACTER), *range(0x20), *range(0x7F, 0xA0)} - {ord("\n"), ord("\t")})

Stream = Callable[[str], object]


@dataclass(frozen=True)
class Generated:
    prompt: str
    text: str  # what the model wrote, without the prompt
    tokens: int
    ended: bool  # by the model's end token, and not by the limit on tokens
    seed: int | None  # None where nothing was left to chance


@isolated()
def generate(model: StrPath, text: str = "", *, stream: Stream | None = None, **options: Any) -> Generated:
    """`stream` is called with each new stretch of whole characters. Beam search knows its text only at the end."""
    settings = GenerateSettings.parse(options)
    check_text(text, may_be_empty=True)
    return write(_open(model), text, settings, stream)


def _open(model: StrPath) -> Loaded:
    kind = model_kind(model)
    if kind not in ("causal", "seq2seq"):
        raise HubkitError(
            "{model} cannot write text, as it is neither causal nor an encoder-decoder: "
            "use `hubkit fill-mask` or `hubkit predict`, or train one with --objective clm.",
            model,
        )
    loaded = load_model(model, kind) if kind == "causal" else load_seq2seq(model)
    loaded.model.to(choose_hardware().device)
    return loaded


@isolated()
def write(loaded: Loaded, text: str, settings: GenerateSettings, stream: Stream | None = None) -> Generated:
    rewrites = loaded.model.config.is_encoder_decoder
    plain = unicodedata.normalize("NFC", text).replace(REPLACEMENT_CHARACTER, "")
    # A "</s>" inside a text is text.
    ids = loaded.tokenizer(plain, add_special_tokens=False, split_special_tokens=True, verbose=False)["input_ids"]
    choice = _choice(loaded, settings)
    seed = (secrets.randbelow(10**6) if settings.seed is None else settings.seed) if choice["do_sample"] else None
    streamer = _TextStreamer(loaded, [] if rewrites else ids, stream)
    torch.manual_seed(seed or 0)
    if rewrites:
        _rewrite(loaded, plain, settings, choice, streamer)
    else:
        _continue(loaded, [start_id(loaded), *ids], settings, choice, streamer)
    return Generated(text, streamer.close(), len(streamer.ids), streamer.ended, seed)


def _choice(loaded: Loaded, settings: GenerateSettings) -> dict[str, Any]:
    """How each token is chosen. Left alone, a causal model samples, and an encoder-decoder searches."""
    own, rewrites = loaded.model.generation_config, loaded.model.config.is_encoder_decoder
    asked = any(value is not None for value in (settings.temperature, settings.top_k, settings.top_p))
    temperature = USUAL_TEMPERATURE if settings.temperature is None else settings.temperature
    beams = settings.beams or (own.num_beams if rewrites and not asked else None) or 1
    if temperature < COLDEST or (not asked and (rewrites or settings.beams)):
        return {"do_sample": False, "num_beams": beams}
    narrowing = {"top_k": settings.top_k or 0, "top_p": settings.top_p or 1.0}  # else transformers keeps only 50
    return {"do_sample": True, "num_beams": beams, "temperature": temperature, **narrowing}


def _continue(
    loaded: Loaded, prompt: list[int], settings: GenerateSettings, choice: dict[str, Any], streamer: "_TextStreamer"
) -> None:
    """When its window is full, the model goes on from the later half."""
    tokenizer, length = loaded.tokenizer, loaded.max_length
    limit = settings.max_tokens or USUAL_TOKENS * (CHARACTERS_PER_TOKEN if reads_characters(tokenizer) else 1)
    unwritable = {*special_ids(tokenizer), *range(len(tokenizer), loaded.model.config.get_text_config().vocab_size)}
    choice = {**choice, "suppress_tokens": sorted(unwritable - set(streamer.ends)) or None}
    if len(prompt) > length:
        say(
            "{name} reads {length:,} tokens at a time, so it goes on from the end of the text.",
            loaded.name,
            length,
        )
    while not streamer.ended and (left := limit - len(streamer.ids)) > 0:
        ids = prompt + streamer.ids
        if len(ids) > length:
            ids = ids[-max(length // 2, length - left + 1) :]
        _run(loaded, ids, min(left, length - len(ids) + 1), choice, streamer)


def _rewrite(
    loaded: Loaded, text: str, settings: GenerateSettings, choice: dict[str, Any], streamer: "_TextStreamer"
) -> None:
    if not text.strip():
        raise HubkitError("{name} is an encoder-decoder, which rewrites a text: give one, in quotes.", loaded.name)
    writer, own = Writer.of(loaded), loaded.model.generation_config
    usual = own.max_new_tokens or min(own.max_length or MAX_LENGTH, writer.length) - 1
    _run(loaded, writer.encode(text), min(settings.max_tokens or usual, loaded.max_length - 1), choice, streamer)


@torch.inference_mode()
def _run(loaded: Loaded, ids: list[int], count: int, choice: dict[str, Any], streamer: "_TextStreamer") -> None:
    model, streams = loaded.model, choice["num_beams"] == 1
    given = torch.tensor([ids], device=model.device)
    streamer.expect_prompt = streams
    output = model.generate(
        input_ids=given,
        attention_mask=torch.ones_like(given),
        max_new_tokens=count,
        eos_token_id=streamer.ends or None,
        logits_processor=LogitsProcessorList([_NumbersChecked(loaded.name)]),
        streamer=streamer if streams else None,
        num_return_sequences=1,
        return_dict_in_generate=False,
        **choice,
    )
    if not streams:
        streamer.put(output[0, 1 if model.config.is_encoder_decoder else len(ids) :])


@dataclass(frozen=True)
class _NumbersChecked:
    """A class, since transformers inspects `__call__` at every token, and a function's is slow to inspect."""

    model_name: str

    def __call__(self, _: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        check_numbers(scores, self.model_name)
        return scores


class _TextStreamer:
    """Turns tokens into text as they come. A character may take several, and a token's space depends on the last."""

    def __init__(self, loaded: Loaded, prompt: Sequence[int], stream: Stream | None) -> None:
        ends = loaded.model.generation_config.eos_token_id
        ends = loaded.tokenizer.eos_token_id if ends is None else ends
        self.ends: list[int] = [] if ends is None else [ends] if isinstance(ends, int) else list(ends)
        self.backend, self.prompt, self.stream = loaded.tokenizer.backend_tokenizer, list(prompt), stream
        self.decoder = DecodeStream(self.prompt, skip_special_tokens=True)
        self.ids: list[int] = []
        self.text, self.ended, self.expect_prompt = "", False, False

    def put(self, tokens: torch.Tensor) -> None:
        if self.expect_prompt:  # transformers first hands a streamer what it was given
            self.expect_prompt = False
            return
        for token in tokens.flatten().tolist():
            self.ended |= token in self.ends
            if not self.ended:
                self.ids.append(token)
                self._add(self.decoder.step(self.backend, token) or "")

    def end(self) -> None:
        """transformers calls this after each window, and the text may go on in the next."""

    def close(self) -> str:
        """The decoder still holds the whole characters of a last token that ends in half of one."""
        whole = self.backend.decode(self.prompt + self.ids)[len(self.backend.decode(self.prompt)) :]
        self._add(whole.translate(_UNWRITTEN)[len(self.text) :])
        return self.text

    def _add(self, decoded: str) -> None:
        if piece := decoded.translate(_UNWRITTEN):
            self.text += piece
            if self.stream:
                self.stream(piece)


def special_ids(tokenizer: Any) -> set[int]:
    """With those that have no role in this model, such as a causal one's mask."""
    marked = {number for number, token in tokenizer.added_tokens_decoder.items() if token.special}
    return {*tokenizer.all_special_ids, *marked}


def reads_characters(tokenizer: Any) -> bool:
    backend, special = tokenizer.backend_tokenizer, special_ids(tokenizer)
    is_whole = type(backend.model).__name__ == "WordLevel"  # a vocabulary of single bytes has short entries too
    return is_whole and all(len(token) == 1 or number in special for token, number in backend.get_vocab(False).items())
