"""Does once what would take each command's process seconds. `command_line` forks them from here."""

# ruff: noqa: F401
import gc
import os

os.environ["CUDA_VISIBLE_DEVICES"] = ""

import numpy as np
import torch._dynamo  # An optimizer imports it at its first step.
from allennlp.common.plugins import import_plugins
from transformers import AutoModel, AutoTokenizer, BertModel

import semparse_cli.evaluate
import semparse_cli.parse
import semparse_cli.predict
import semparse_cli.train
from semparse_models.inference.arcs import decode_arcs
from semparse_models.inference.constituents import decode_constituents
from semparse_models.inference.interpreting import stop_interpreting
from semparse_models.inference.joint import decode_frames
from semparse_models.inference.marginals import frame_marginals
from semparse_models.structures import Sentence
from semparse_models.structures.parts import TreeParts
from semparse_models.text.segmentation import split_sentences
from semparse_models.text.tagger import Tagger
from semparse_models.text.words import lemmatize
from tests.inference.problems import arc_problem, frame_problem

import_plugins()
lemmatize("loads")
split_sentences("It loads.")

# These problems are too small to start a thread, which a forked process would lack.
stop_interpreting()
random = np.random.default_rng(0)
decode_arcs([arc_problem(random, 2, 1)])
decode_frames([frame_problem(random, 2, [1], 1)])
frame_marginals([frame_problem(random, 2, [1], 1)])
decode_constituents([TreeParts(1, np.ones((1, 1), np.float32))])
Tagger.train([Sentence.from_words(["It"], tags=("PRP",))], epochs=1)

gc.freeze()  # Or each command's collections would go through, and so copy, all that is loaded here.
