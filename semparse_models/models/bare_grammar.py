"""A grammar's archive, opened only to parse, without the seconds that torch takes to import."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_type_hints

from semparse_models.archives.configs import ordinary_config
from semparse_models.archives.damage import read_json
from semparse_models.archives.format import (
    as_folder,
    get_weights_path,
    has_small_weights,
    warn_if_unfinished,
)
from semparse_models.archives.names import find_archive
from semparse_models.archives.trust import distrusting_the_config
from semparse_models.data.vocabulary_files import LABELS, WORD_FEATURES
from semparse_models.decoders.stored_grammars import find_grammars
from semparse_models.errors import located
from semparse_models.grammar.parser import GrammarParser, Search
from semparse_models.models.lemmas import with_lemmas
from semparse_models.structures import Ontology, Sentence
from semparse_models.structures.records import TREES
from semparse_models.text.words import ENGLISH
from semparse_models.threads import limit_cores

#: A grammar's file of weights holds one number, and is smaller than any network's.
_MOST_WEIGHT_BYTES = 1000
_DECODER = "model.tree_decoder."


class _Vocabulary(NamedTuple):
    language: str
    ontology: Ontology


class _TreeTask:
    """It takes no options of a search for frames, and its labels have no definitions."""

    sees_documents = False

    def search(self, *_: Any) -> None:
        return None

    def definitions(self) -> Mapping[str, str]:
        return {}


class BareGrammar:
    """The part of `Parser`'s interface that parsing uses. It answers as a `GrammarModel` does."""

    batch_words = 50_000

    def __init__(self, parser: GrammarParser, language: str) -> None:
        self._parser = parser
        self.vocab = _Vocabulary(language, Ontology())
        self.tasks = {TREES: _TreeTask()}

    def parse(self, sentences: Sequence[Sentence], *_: Any) -> list[Sentence]:
        """Like torch, it keeps to `OMP_NUM_THREADS` cores."""
        if (cores := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(cores):
            limit_cores(int(cores))
        return [with_lemmas(each, self.vocab.language) for each in self._parser.annotate(sentences)]

    def map_batches(self, work: Callable[[Any], Any], batches: Sequence[Any]) -> list[Any]:
        return list(map(work, batches))

    def useful_processes(self) -> int:
        return 1


def _decoder_settings(model: Any, overrides: str) -> dict[str, Any] | None:
    """The overridden settings of a grammar's decoder, or `None` for any other model."""
    if not isinstance(model, dict) or model.get("type") != "grammar_parser":
        return None
    try:
        changes = json.loads(overrides or "{}")
    except ValueError:  # It may be Jsonnet.
        return None
    decoder = model.get("tree_decoder") or {}
    if not isinstance(decoder, dict) or model.keys() - {"type", "tree_decoder"}:
        return None
    if not isinstance(changes, dict) or not all(key.startswith(_DECODER) for key in changes):
        return None
    return decoder | {key.removeprefix(_DECODER): value for key, value in changes.items()}


def _parser_class(decoder_type: Any) -> type[GrammarParser] | None:
    if decoder_type == "cupy_cky":
        from semparse_models.grammar.cuda.device import open_cupy
        from semparse_models.grammar.cuda.parser import CudaGrammarParser

        open_cupy()  # So that a missing device is reported before any work is done.
        return CudaGrammarParser
    return GrammarParser if decoder_type == "cky" else None


def _are_well_typed(settings: Mapping[str, Any]) -> bool:
    kinds = get_type_hints(Search) | {"threshold": float | int, "grammar": str | None}
    return all(name in kinds and isinstance(value, kinds[name]) for name, value in settings.items())


def open_bare_grammar(archive: str, overrides: str = "") -> BareGrammar | None:
    """The archive's grammar, or `None` if it takes AllenNLP to build the model or to refuse it.

    That is so for other models and decoders, and for any override but plain JSON with the settings
    of `model.tree_decoder`.
    """
    path = find_archive(archive)
    if not (path.is_dir() or (path.is_file() and has_small_weights(path, _MOST_WEIGHT_BYTES))):
        return None
    with located(archive), distrusting_the_config(overrides), as_folder(path) as unpacked:
        get_weights_path(unpacked)  # It refuses a folder that is no archive.
        folder, vocabulary = Path(unpacked), Path(unpacked, "vocabulary")
        settings = _decoder_settings(ordinary_config(folder).get("model"), overrides)
        if settings is None:
            return None
        parser_class = _parser_class(settings.pop("type", "cky"))
        if parser_class is None or not _are_well_typed(settings):
            return None
        if (vocabulary / WORD_FEATURES).exists():  # Its tagger would supply the tags.
            return None
        if not (grammars := find_grammars(settings.pop("grammar", None), vocabulary)):
            return None
        warn_if_unfinished(archive, path, folder)
        language = read_json(vocabulary / LABELS).get("language", ENGLISH)
        return BareGrammar(parser_class(grammars, Search(**settings)), language)
