"""From an archive to its predictor, importing no more of AllenNLP than the archive needs."""

import logging
from collections.abc import Collection, Iterable
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, cast

from semparse_models.archives.names import find_archive, is_remote
from semparse_models.errors import InputError
from semparse_models.garbage import gc_paused, keep_freed_memory

if TYPE_CHECKING:
    from predictors.joint_parser import JointPredictor

logger = logging.getLogger(__name__)


def _import_registered_classes() -> None:
    """AllenNLP's `import_plugins` would also import all of AllenNLP, which takes seconds."""
    from allennlp.common import plugins

    import_module("predictors.inference_registry")
    if any(find_spec(name) for name in plugins.DEFAULT_PLUGINS if name.startswith("allennlp_")):
        plugins.import_plugins()
    for name in plugins.discover_plugins():
        try:
            import_module(name)
        except ModuleNotFoundError as error:
            logger.error("Plugin %s could not be loaded: %s", name, error)


def import_packages(packages: Iterable[str]) -> None:
    """Imports those of `--include-package`, with all their modules."""
    from allennlp.common.util import import_module_and_submodules

    for package in packages:
        try:
            import_module_and_submodules(package)
        except ModuleNotFoundError as error:
            raise InputError(f"cannot import it: {error}", f"--include-package {package}") from None


def open_predictor(
    archive: str, cuda_device: int = -1, overrides: str = "", packages: Iterable[str] = ()
) -> "JointPredictor":
    """`overrides` is JSON, as for `--overrides`. `packages` have plugins that the archive needs."""
    if not is_remote(archive):
        find_archive(archive)  # A wrong path is named before the slow imports.

    from allennlp.common.checks import ConfigurationError

    from predictors.joint_parser import JointPredictor
    from semparse_models.archives.loading import open_archive
    from semparse_models.models.parser import Parser

    _import_registered_classes()
    import_packages(packages)
    try:
        opened = open_archive(archive, cuda_device, overrides)
    except ConfigurationError as error:
        raise InputError(error.message) from error
    if not isinstance(opened.model, Parser):
        remedy = "`allennlp predict` runs AllenNLP's other models"
        raise InputError(f"its model is not one of our parsers; {remedy}", archive)
    return JointPredictor(opened.model, opened.validation_dataset_reader)


def open_for_whole_process(
    archive: str,
    cuda_device: int = -1,
    overrides: str = "",
    packages: Collection[str] = (),
    only_analyses: bool = False,
) -> "JointPredictor":
    """For a process of our own, which keeps the predictor until it ends.

    With `only_analyses`, the caller uses only the methods of `Analyser`, so that a grammar can be
    opened without AllenNLP or torch.
    """
    keep_freed_memory()
    with gc_paused():
        if only_analyses and cuda_device < 0 and not packages:
            from predictors.analyser import BareAnalyser
            from semparse_models.models.bare_grammar import open_bare_grammar

            if grammar := open_bare_grammar(archive, overrides):
                return cast("JointPredictor", BareAnalyser(grammar))
        return open_predictor(archive, cuda_device, overrides, packages)
