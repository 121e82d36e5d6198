"""A user's script, which shares a predictor among threads or processes after it has been used.

`python -m tests.sharing ARCHIVE` prints a line of JSON for each way: its name and its answers.
"""

import json
import multiprocessing
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import spacy
import torch

import predictors

NAMES = ["Kim", "Lee", "Ana", "Sam"]
TEXTS = [f"{seller} sold the boat to {buyer}. Lee left." for seller in NAMES for buyer in NAMES]
#: Seconds after which a child is taken to hang. Leaving its pool then ends it.
PATIENCE = 300


def analyse(predictor, text):
    torch.ones(2**20).exp()  # A tiny model alone might not wake torch's threads.
    return predictor.predict_json({"text": text})


def in_processes(method, work):
    with multiprocessing.get_context(method).Pool(2 if method == "fork" else 1) as pool:
        return pool.map_async(work, TEXTS, len(TEXTS) // 2).get(PATIENCE)


def in_threads(work):
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(work, TEXTS))


def span_groups(docs):
    return [
        {
            name: [[(span.start, span.end, span.label_) for span in group], group.attrs]
            for name, group in doc.spans.items()
        }
        for doc in docs
    ]


def main(archive):
    torch.set_num_threads(2)
    work = partial(analyse, predictors.load(archive))
    nlp = spacy.blank("en")
    nlp.add_pipe("semparse", config={"model": archive})
    ways = {
        "serial": lambda: list(map(work, TEXTS)),
        "fork": lambda: in_processes("fork", work),
        "spawn": lambda: in_processes("spawn", work),
        "pickled": lambda: list(map(pickle.loads(pickle.dumps(work)), TEXTS)),
        "spacy": lambda: span_groups(nlp.pipe(TEXTS)),
        "spacy in processes": lambda: span_groups(nlp.pipe(TEXTS, n_process=2, batch_size=4)),
        "spacy pickled": lambda: span_groups(pickle.loads(pickle.dumps(nlp)).pipe(TEXTS)),
        "threads": lambda: in_threads(work),
    }
    for name, answers in ways.items():
        print(json.dumps([name, answers()]), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
