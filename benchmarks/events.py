"""How well the status `asserted` agrees with the ratings of a factuality corpus.

    python -m benchmarks.events ewt/dev.factuality.jsonl [--model ARCHIVE]

The model gets only the tokens. A rating above 0 says that the event happened. Rated words at which
the model finds no event are counted apart. Most are adjectives and nouns after "be", where PropBank
has the verb for the predicate and UDS has its complement.
"""

import argparse
from collections import Counter

from predictors.loading import open_predictor
from semparse_models.archives.names import SHIPPED
from semparse_models.events.cues import ASSERTED
from semparse_models.formats.codecs import read_documents
from semparse_models.formats.source import Source
from semparse_models.structures import Document, Sentence


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--model", default=SHIPPED)
    args = parser.parse_args()

    documents = read_documents(Source.parse(args.corpus), "factuality")
    rated = [sentence for document in documents for sentence in document.sentences]
    predictor = open_predictor(args.model)
    query = predictor.event_query()
    questions = [Document.of(Sentence.from_words(sentence.words)) for sentence in rated]

    counts, without_event = Counter[tuple[bool, bool]](), 0
    for gold, answer in zip(rated, predictor.analyse(questions, query.selection), strict=True):
        statuses = {
            event.target[0]: event.status for event in query.table.events(*answer.sentences)
        }
        for rating in gold.propositions or ():
            if status := statuses.get(rating.target[0]):
                counts[status == ASSERTED, (rating.factuality or 0) > 0] += 1
            else:
                without_event += 1

    right = counts[True, True]
    print(f"{counts.total():,} rated words have an event, and {without_event:,} have none")
    print(f"precision of asserted: {right / (right + counts[True, False]):.1%}")
    print(f"recall of asserted: {right / (right + counts[False, True]):.1%}")


if __name__ == "__main__":
    main()
