"""AllenNLP's archives are pickles, and opening one can run any code. Ours hold only data."""
# Append to: models/archival.py

from semparse_models.archives import format as _format

archive_model = _format.archive_model
extracted_archive = _format.extracted_archive
get_weights_path = _format.get_weights_path


def load_archive(
    archive_file: str | PathLike,
    cuda_device: int = -1,
    overrides: str | dict[str, Any] = "",
    weights_file: str | None = None,
) -> Archive:
    from allennlp.common.plugins import import_plugins

    from semparse_models.archives.loading import open_archive

    import_plugins()
    return open_archive(archive_file, cuda_device, overrides, weights_file)
