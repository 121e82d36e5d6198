"""Corpora that language models wrote and labelled, and that come with the package."""

import shutil
from functools import partial
from pathlib import Path

from semparse_experiments.corpora.corpus import Corpus


def _packaged(name: str, content: str, revision: int) -> Corpus:
    folder = name.replace("-", "_")
    copy = partial(shutil.copytree, Path(__file__).parents[1] / folder, dirs_exist_ok=True)
    summary = f"{content}; model-written and model-labelled"
    return Corpus(name, summary, "Ours", folder, (), copy, revision=revision)


STORIES = _packaged(
    "stories", "Coreference and speakers in business news and other stories", revision=2
)
IMPLIED_AGENTS = _packaged(
    "implied-agents", "PropBank roles whose agent is in a governing phrase", revision=2
)
