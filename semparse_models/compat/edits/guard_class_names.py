"""AllenNLP imports and calls any dotted `type`. An archive must not be able to trigger that."""
# Append to: common/registrable.py

from semparse_models.archives.trust import check_class_name as _check_class_name

_stock_resolve_trusted = Registrable.resolve_class_name.__func__


def _resolve_trusted(base: type, name: str) -> object:
    if name not in Registrable._registry[base]:
        _check_class_name(base, name)
    return _stock_resolve_trusted(base, name)


Registrable.resolve_class_name = classmethod(_resolve_trusted)
