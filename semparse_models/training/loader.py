"""The data loader that mixes corpora."""

import logging
import math
import random
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Batch, DataLoader, DatasetReader, Instance, TensorDict, Vocabulary
from overrides import overrides

from semparse_models.archives.readers import without_limits
from semparse_models.compat.workers import gathered, ignoring_other_workers, rank_and_count
from semparse_models.data.sentence_field import sentence_of
from semparse_models.errors import InputError, check_name
from semparse_models.files.folders import expanded
from semparse_models.modules.layers import split
from semparse_models.structures import Sentence
from semparse_models.structures.documents import by_document
from semparse_models.text.tokens import fingerprint
from semparse_models.training.corpus import CorpusSampler, seeded_subset
from semparse_models.training.passages import PassageSampler
from semparse_models.training.reading import read_instances
from semparse_models.training.recasing import recased
from semparse_models.training.substitution import TargetSubstitution

logger = logging.getLogger(__name__)

BATCH_WORDS = 500
_PASSAGE_WORDS = 600


def _is_annotated(sentence: Sentence) -> bool:
    """An empty list of targets says nothing if the sentence is only partly annotated."""
    return any(
        sentence.is_fully_annotated(task) or sentence.annotation(task) != ()
        for task in sentence.annotations
    )


def _reader_of_held_out(name: str, readers: Mapping[str, DatasetReader]) -> DatasetReader:
    is_type = name in DatasetReader.list_available()
    if name in readers and not is_type:
        return without_limits(readers[name])
    return DatasetReader.by_name(name)()


@ignoring_other_workers()
def _fingerprints(held_out: dict[str, list[str]], readers: Mapping[str, DatasetReader]) -> set[str]:
    fingerprints = set[str]()
    for name, paths in held_out.items():
        reader = _reader_of_held_out(name, readers)
        reader._set_distributed_info(None)
        instances = (instance for path in expanded(paths) for instance in reader.read(path))
        fingerprints.update(fingerprint(sentence_of(instance).text) for instance in instances)
    return fingerprints


def _count_targets(sentence: Sentence) -> int:
    return len(sentence.frames or ()) or 1


def _subset(instances: list[Instance], share: float, seed: int, path: str) -> list[Instance]:
    """Sentences that have a position are kept or dropped with the rest of their document."""
    documents = by_document(list(map(sentence_of, instances)))
    texts = [" ".join(sentence.text for sentence in document) for document in documents]
    groups = split(instances, map(len, documents))
    kept = [instance for index in seeded_subset(texts, share, seed) for instance in groups[index]]
    logger.info("%s: kept %s of %s sentences", path, f"{len(kept):,}", f"{len(instances):,}")
    return kept


def _reading_order(instance: Instance) -> Any:
    return sentence_of(instance).position or repr(sentence_of(instance))


def _check_names(names: Any, known: Any, what: str) -> None:
    for name in names:
        check_name(name, known, f"{what} names {name!r}, and the readers are {', '.join(known)}")


class _Corpus(NamedTuple):
    instances: list[Instance]
    sampler: CorpusSampler | PassageSampler
    #: The corpus is used between these two points of an epoch, which runs from 0 to 1.
    start: float
    end: float
    substitution: TargetSubstitution | None


@DataLoader.register("mixed")
class MixedLoader(DataLoader):
    """Batches from the corpora of the `multitask` reader, each from one corpus, in random order.

    - `data_path` maps any of the reader's names to paths.
    - A batch has about `batch_words` words, or `batch_size` sentences.
    - A corpus of documents is batched in passages of about `passage_words` words instead. Without
      `shuffle`, its documents stay whole.
    - `shares` says how much of each corpus an epoch draws. The default is 1.
    - `subsets` keeps only a share of a corpus, drawn by `subset_seed`. Neither the vocabulary nor
      any epoch sees the rest, and `shares` then counts in what is kept.
    - `held_out` maps a reader's type or name to files whose sentences are dropped from all corpora.
    - `unannotated` keeps the sentences that have no annotation.
    - `periods` confines a corpus to part of each epoch. `[0, 0.5]` is the first half.
    - `count_targets` counts a sentence in `batch_size` once for each of its targets.
    - `substitutions` gives, for a corpus of exemplars, the probability that a target is replaced by
      another word whenever its sentence is drawn. It applies only with `shuffle`.
    - `recasing` is the probability that a drawn sentence is put in capitals or in lower case. It
      too applies only with `shuffle`.

    In distributed training, each worker reads everything, and they take the batches in turn.
    """

    def __init__(
        self,
        reader: DatasetReader,
        data_path: Any,
        batch_words: int = BATCH_WORDS,
        batch_size: int | None = None,
        shares: dict[str, float] | None = None,
        held_out: dict[str, list[str]] | None = None,
        shuffle: bool = True,
        num_workers: int = 0,
        unannotated: bool = False,
        periods: dict[str, list[float]] | None = None,
        count_targets: bool = False,
        substitutions: dict[str, float] | None = None,
        subsets: dict[str, float] | None = None,
        subset_seed: int = 0,
        passage_words: int = _PASSAGE_WORDS,
        recasing: float = 0.0,
    ) -> None:
        subsets = subsets or {}
        shares, periods, substitutions = shares or {}, periods or {}, substitutions or {}
        readers = getattr(reader, "readers", None)
        if readers is None:
            raise ConfigurationError("the mixed loader needs a dataset_reader of type multitask")
        if not isinstance(data_path, dict) or not all(
            isinstance(path, str) for path in data_path.values()
        ):
            example = f'{{"{next(iter(readers))}": "PATH"}}'
            raise InputError(f"give the data as JSON, like '{example}', not {data_path!r}")
        _check_names(data_path, readers, "the data")
        _check_names(shares, readers, "`shares`")
        _check_names(periods, readers, "`periods`")
        _check_names(substitutions, readers, "`substitutions`")
        _check_names(subsets, readers, "`subsets`")
        for period in periods.values():
            if len(period) != 2 or not 0 <= period[0] <= period[1] <= 1:
                raise ConfigurationError(
                    f"a period is a start and an end from 0 to 1, not {period}"
                )
        if min(batch_words, passage_words, 1 if batch_size is None else batch_size) < 1:
            raise ConfigurationError("passage_words, batch_words and batch_size must be 1 or more")
        if num_workers < 0:
            raise ConfigurationError("num_workers cannot be negative")
        if min(shares.values(), default=0) < 0:
            raise ConfigurationError("a share cannot be negative")
        if not all(0 <= chance <= 1 for chance in (*substitutions.values(), recasing)):
            raise ConfigurationError("the chance of a substitution or of recasing is from 0 to 1")
        if not all(0 < share <= 1 for share in subsets.values()):
            raise ConfigurationError("a subset is a share of its corpus, over 0 and at most 1")

        self._random = (
            np.random.default_rng(gathered(random.getrandbits(64))[0]) if shuffle else None
        )
        self._recasing = recasing
        self._corpora: list[_Corpus] = []
        forbidden = _fingerprints(held_out or {}, readers)
        for name, path in data_path.items():
            instances = self._read(readers[name], path, forbidden, num_workers, unannotated)
            if name in subsets:
                instances = _subset(instances, subsets[name], subset_seed, path)
            sentences, share = list(map(sentence_of, instances)), shares.get(name, 1.0)
            sampler: CorpusSampler | PassageSampler
            if sentences[0].position:
                documents = [list(map(len, document)) for document in by_document(sentences)]
                sampler = PassageSampler(documents, share, passage_words, self._random)
            else:
                counts = list(map(_count_targets, sentences)) if count_targets else None
                sizes = list(map(len, sentences)), share, batch_size, batch_words
                sampler = CorpusSampler(*sizes, self._random, counts)
            chance = substitutions.get(name)
            substitution = TargetSubstitution(sentences, chance) if chance else None
            start, end = periods.get(name, [0, 1])
            self._corpora.append(_Corpus(instances, sampler, start, end, substitution))
        if not len(self):
            raise InputError("there is no data: name a corpus, with a share above 0")

    @staticmethod
    @ignoring_other_workers()
    def _read(
        reader: DatasetReader, path: str, forbidden: set[str], workers: int, unannotated: bool
    ) -> list[Instance]:
        reader._set_distributed_info(None)
        annotated = [
            instance
            for instance in read_instances(reader, path, workers)
            if unannotated or _is_annotated(sentence_of(instance))
        ]
        if not annotated:
            raise InputError(
                f"no sentence here{'' if unannotated else ' is annotated for this task'}", path
            )
        if workers:  # They finish in no fixed order.
            annotated.sort(key=_reading_order)
        if not forbidden:
            return annotated
        kept = [
            instance
            for instance in annotated
            if fingerprint(sentence_of(instance).text) not in forbidden
        ]
        if not kept:
            raise InputError("every sentence here is held out; check the loader's `held_out`", path)
        logger.info("%s: dropped %s held-out sentences", path, f"{len(annotated) - len(kept):,}")
        return kept

    def _varied(self, sentence: Sentence, corpus: _Corpus, random: np.random.Generator) -> Sentence:
        if corpus.substitution:
            sentence = corpus.substitution.apply(sentence, random)
        return recased(sentence, self._recasing, random) if self._recasing else sentence

    @overrides
    def __len__(self) -> int:
        batch_count = sum(corpus.sampler.batches for corpus in self._corpora)
        return math.ceil(batch_count / rank_and_count()[1])

    @overrides
    def __iter__(self) -> Iterator[TensorDict]:
        batches = [(corpus, batch) for corpus in self._corpora for batch in corpus.sampler.epoch()]
        if self._random:
            times = [
                np.sort(self._random.uniform(corpus.start, corpus.end, corpus.sampler.batches))
                for corpus in self._corpora
            ]
            batches = [batches[index] for index in np.concatenate(times).argsort(kind="stable")]
        rank, workers = rank_and_count()
        our_batches = batches[rank::workers]
        # Workers must draw alike from `_random`, so each varies its sentences by a child of it.
        own_random = self._random.spawn(workers)[rank] if self._random else None
        for corpus, indices in our_batches:
            batch: Any = Batch([corpus.instances[index] for index in indices]).as_tensor_dict()
            if own_random:
                sentences = batch["sentences"]
                batch["sentences"] = [self._varied(each, corpus, own_random) for each in sentences]
            yield batch
        if len(our_batches) < len(self):
            yield {"sentences": []}  # Workers step together.

    @overrides
    def iter_instances(self) -> Iterator[Instance]:
        for corpus in self._corpora:
            yield from corpus.instances

    @overrides
    def index_with(self, vocab: Vocabulary) -> None:
        for instance in self.iter_instances():
            instance.index_fields(vocab)

    @overrides
    def set_target_device(self, device: torch.device) -> None:
        """Batches hold records, and the model puts its tensors where its weights are."""
