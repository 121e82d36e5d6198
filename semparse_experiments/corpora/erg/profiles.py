"""Converts profiles. A profile is one treebank, as a folder of tables with a row for each item."""

import logging
import re
import signal
import warnings
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from delphin import eds, tsdb
from delphin.codecs import simplemrs
from delphin.exceptions import PyDelphinException
from tqdm import tqdm

from semparse_experiments.corpora.erg.projection import project
from semparse_experiments.corpora.erg.senses import Synopses, read_synopses
from semparse_experiments.corpora.erg.tokens import UnusableItemError, entry_spans, read_tokens
from semparse_models.structures import Document, Sentence
from semparse_models.threads import core_count

logger = logging.getLogger(__name__)

#: Of a variable's properties, only `TENSE` affects the graph. An MRS parses faster without these.
_UNUSED_PROPERTY = re.compile(r" (?:SF|MOOD|PROG|PERF|PERS|NUM|GEND|IND|PT): [^\s\"]+")


def _read_eds(mrs: str) -> eds.EDS:
    try:
        with warnings.catch_warnings(action="ignore", category=eds.EDSWarning):
            return eds.from_mrs(simplemrs.decode(_UNUSED_PROPERTY.sub("", mrs)))
    except (PyDelphinException, LookupError, ValueError):
        raise UnusableItemError("an ill-formed MRS") from None


def convert_item(lattice: str, derivation: str, mrs: str, synopses: Synopses) -> Sentence:
    tokens = read_tokens(lattice)
    if not tokens or not mrs:
        raise UnusableItemError("no analysis")
    return project(_read_eds(mrs), tokens, entry_spans(derivation), synopses)


def _convert_profile(grammar: Path, name: str) -> tuple[list[Document], Counter[str]]:
    """The graphs under their items' ids, and how many items were left out for each reason."""
    synopses = read_synopses(grammar)
    profile = tsdb.Database(grammar / "tsdb/gold" / name)
    parses = profile.select_from("parse", ["parse-id", "i-id", "p-input"])
    inputs = {parse: (item, lattice) for parse, item, lattice in parses}
    documents, left_out = [], Counter[str]()
    for parse, derivation, mrs in profile.select_from("result", ["parse-id", "derivation", "mrs"]):
        item, lattice = inputs[parse]
        try:
            sentence = convert_item(lattice or "", derivation or "", mrs or "", synopses)
        except UnusableItemError as reason:
            left_out[str(reason)] += 1
        else:
            documents.append(Document.of(sentence, item))
    return documents, left_out


def convert_profiles(grammar: Path, names: Sequence[str]) -> dict[str, list[Document]]:
    """Each profile's graphs. The profiles are shared among the cores."""
    converted, left_out = {}, Counter[str]()
    end_quietly_on_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with ProcessPoolExecutor(min(core_count(), len(names)), None, end_quietly_on_ctrl_c) as pool:
        results = pool.map(partial(_convert_profile, grammar), names)
        progress = tqdm(results, "Converting", len(names), unit="treebank", disable=None)
        for name, (documents, reasons) in zip(names, progress, strict=True):
            converted[name] = documents
            left_out += reasons
    for reason, count in left_out.most_common():
        logger.info("Left out %d of the treebanks' items: %s", count, reason)
    return converted
