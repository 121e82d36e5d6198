"""Does once what would take each command's process seconds. `command_line` forks them from here."""

from allennlp.common.plugins import import_plugins

import semparse_cli.evaluate
import semparse_cli.predict
import semparse_cli.train  # noqa: F401
from semparse_models.text.segmentation import split_sentences
from semparse_models.text.words import lemmatize

import_plugins()
lemmatize("loads")
split_sentences("It loads.")
