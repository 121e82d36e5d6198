"""AllenNLP installs any spaCy package that a config names. An archive must not trigger that."""
# Append to: common/util.py

from semparse_models.archives.trust import refuse_from_archive as _refuse_from_archive

_stock_spacy_download = spacy_download


def spacy_download(name: str) -> None:
    _refuse_from_archive(f"its config would install the spaCy package {name}; do so yourself")
    _stock_spacy_download(name)
