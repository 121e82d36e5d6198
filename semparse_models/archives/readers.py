"""The reader of data that is scored or held out, for a config that has only a training reader."""

from copy import copy

from allennlp.data import DatasetReader


def without_limits(reader: DatasetReader) -> DatasetReader:
    """A copy of the reader that gives every sentence of a corpus, uncropped.

    A reader with more limits than `max_instances` lists their attributes in `training_limits`.
    """
    unlimited = copy(reader)
    for attribute in getattr(reader, "training_limits", ["max_instances"]):
        setattr(unlimited, attribute, None)
    # The `multitask` reader has `readers`, each of which wraps an `inner` one.
    if isinstance(readers := getattr(reader, "readers", None), dict):
        unlimited.readers = {name: without_limits(each) for name, each in readers.items()}
    if isinstance(inner := getattr(reader, "inner", None), DatasetReader):
        unlimited.inner = without_limits(inner)
    return unlimited
