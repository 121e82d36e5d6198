"""Archives are data: shrunk ones, damaged ones, and ones whose contents ask for code."""

import io
import json
import pickle
import shutil
import tarfile

import huggingface_hub
import pytest
import torch
from allennlp.models import load_archive
from safetensors.torch import load, load_file, save_file

from semparse_models.archives.weights import shrink_archive
from semparse_models.errors import InputError
from tests.command_line import allennlp
from tests.support import archived, save


def altered(archive, path, members):
    """A copy in which these members have other content, or with `None` are missing."""
    with tarfile.open(archive) as old, tarfile.open(path, "w:gz", compresslevel=1) as new:
        kept = {own.name: old.extractfile(own).read() for own in old if own.isfile()}
        for name, content in (kept | members).items():
            if content is not None:
                content = content if isinstance(content, bytes) else json.dumps(content).encode()
                (member := tarfile.TarInfo(name)).size = len(content)
                new.addfile(member, io.BytesIO(content))
    return path


def refusal(path):
    with pytest.raises(InputError) as caught:
        load_archive(path)
    assert str(path) in str(caught.value)
    return str(caught.value)


def test_a_shrunk_archive_takes_what_is_public_from_its_encoder(pretrained, tmp_path, monkeypatch):
    whole, encoder = pretrained
    small = tmp_path / "small.tar.gz"
    assert allennlp("shrink", whole, "--output", small).status == 0
    name = "encoder.transformer.embeddings.word_embeddings.weight"
    assert name not in load(archived(small, "weights.safetensors"))
    before, after = (load_archive(own).model.state_dict() for own in (whole, small))
    torch.testing.assert_close(after, before, rtol=2**-8, atol=0)
    assert after[name].equal(before[name])

    monkeypatch.setenv("SEMPARSE_ENCODER", str(other := tmp_path / "other"))
    with pytest.raises(InputError, match="cannot read the weights"):
        load_archive(small)
    weights = load_file(shutil.copytree(encoder, other) / "model.safetensors")
    assert load_archive(small).model.state_dict()[name].equal(before[name])
    save_file({key: own + 1 for key, own in weights.items()}, other / "model.safetensors")
    assert load_archive(small).model.state_dict()[name].equal(before[name])
    header = json.loads(archived(small, "format.json")) | {"encoder": str(other)}
    with pytest.raises(InputError, match="not the weights of"):
        load_archive(altered(small, tmp_path / "moved.tar.gz", {"format.json": header}))


class Hub:
    """Stands in for a repository on Hugging Face, and fills a cache as its client does."""

    def __init__(self, cache):
        self.cache, self.commits, self.downloads = cache / "models--acme--tiny", {}, []

    def download(self, name, file, revision=None):
        assert name == "acme/tiny"
        self.downloads.append(commit := revision or list(self.commits)[-1])
        if revision is None:
            save(self.cache / "refs/main", commit)
        path = save(self.cache / "snapshots" / commit / file, "")
        save_file(self.commits[commit], path)
        return str(path)


@pytest.fixture
def hub(pretrained, tmp_path, monkeypatch):
    hub = Hub(tmp_path / "cache")
    hub.commits["a" * 40] = load_file(pretrained[1] / "model.safetensors")
    monkeypatch.delenv("SEMPARSE_ENCODER", raising=False)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", hub.download)
    return hub


def shrunk_on_the_hub(whole, path, **encoder):
    config = json.loads(archived(whole, "config.json"))
    config["model"]["encoder"] |= {"model_name": "acme/tiny", **encoder}
    shrink_archive(str(altered(whole, path.with_name("whole"), {"config.json": config})), path)
    return json.loads(archived(path, "format.json"))


def test_a_change_on_the_hub_does_not_reach_a_shrunk_archive(pretrained, hub, tmp_path):
    header = shrunk_on_the_hub(pretrained[0], small := tmp_path / "small.tar.gz")
    assert header.pop("revision") == "a" * 40
    unpinned = altered(small, tmp_path / "unpinned.tar.gz", {"format.json": header})
    load_archive(unpinned)
    shrink_archive(str(unpinned), pinned := tmp_path / "pinned.tar.gz")

    hub.commits["b" * 40] = {name: weights + 1 for name, weights in hub.commits["a" * 40].items()}
    shutil.rmtree(hub.cache)
    hub.downloads.clear()
    with pytest.raises(InputError, match="not the weights of acme/tiny"):
        load_archive(unpinned)
    for archive in small, pinned:
        load_archive(archive)
    assert hub.downloads == ["b" * 40, "a" * 40]


def test_shrinking_follows_the_revision_that_the_config_named(pretrained, hub, tmp_path):
    hub.commits["b" * 40] = {}
    header = shrunk_on_the_hub(pretrained[0], tmp_path / "small", settings={"revision": "a" * 40})
    assert header["revision"] == "a" * 40 and header["public"]


@pytest.mark.parametrize("key", ["dataset_reader", "model"])
def test_a_type_in_an_archive_cannot_name_a_function(archive, tmp_path, key):
    config = json.loads(archived(archive, "config.json"))
    call = {"type": "os.mkdir", "path": str(tmp_path / "ran")}
    config[key] = call if key == "dataset_reader" else config[key] | {"decoder": call}
    assert "would import and run os.mkdir" in refusal(
        altered(archive, tmp_path / "a.tar.gz", {"config.json": config})
    )
    assert not (tmp_path / "ran").exists()


def test_a_dotted_type_of_a_loaded_class_opens(archive, tmp_path):
    config = json.loads(archived(archive, "config.json"))
    config["model"]["decoder"]["type"] = "semparse_models.decoders.dp.DynamicProgramDecoder"
    assert load_archive(altered(archive, tmp_path / "a.tar.gz", {"config.json": config})).model.dm


def test_an_encoder_cannot_ask_for_code(pretrained, tmp_path):
    whole, name = pretrained[0], "vocabulary/transformer.json"
    assert "lacks its encoder" in refusal(altered(whole, tmp_path / "a.tar.gz", {name: None}))
    description = json.loads(archived(whole, name))
    code = save(tmp_path / "code/own.py", f"open({str(tmp_path / 'ran')!r}, 'w')").parent
    description["config"] |= {
        "hidden_act": "relu",  # So that transformers builds it.
        "auto_map": {"AutoModel": f"{code}--own.Model"},
        "_attn_implementation_internal": str(code),
    }
    model = load_archive(altered(whole, tmp_path / "b.tar.gz", {name: description})).model
    assert model.encoder.transformer.config._attn_implementation == "eager"
    assert not hasattr(model.encoder.transformer.config, "auto_map")

    config = json.loads(archived(whole, "config.json"))
    options = {"model_name": str(code), "tokenizer_kwargs": {"trust_remote_code": True}}
    tokenizer = {"type": "pretrained_transformer", **options}
    config["dataset_reader"] = {"type": "text_classification_json", "tokenizer": tokenizer}
    assert "fetched code" in refusal(altered(whole, tmp_path / "c.tar.gz", {"config.json": config}))
    assert not (tmp_path / "ran").exists()


def test_a_runs_folder_is_no_more_trusted(run_folder, tmp_path):
    class Call:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    run = shutil.copytree(run_folder, tmp_path / "run")
    (run / "best.th").write_bytes(pickle.dumps(Call(), 2))
    assert "damaged" in refusal(run) and not (tmp_path / "ran").exists()
    save(run / "config.json", f"import {json.dumps(str(run_folder / 'config.json'))}")
    assert "not an archive" in refusal(run)


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"../outside": b""}, "not a whole model archive"),
        ({"format.json": {"version": 99}}, "upgrade semparse-models"),
        ({"config.json": b"importstr 'a'"}, "not an archive"),
        ({"config.json": {}}, "damaged"),
        ({"weights.safetensors": b"nonsense"}, "damaged"),
        ({"weights.safetensors": None}, "damaged"),
        ({"vocabulary/labels.json": b"{"}, "damaged"),
        ({"vocabulary/ontology.json": None}, "damaged"),
    ],
)
def test_wrong_contents_get_one_message(archive, tmp_path, members, message):
    assert message in refusal(altered(archive, tmp_path / "a.tar.gz", members))


def test_a_cut_or_changed_file_is_noticed(archive, tmp_path):
    whole, path = archive.read_bytes(), tmp_path / "a.tar.gz"
    middle = len(whole) // 2
    changed = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    for content in (b"", whole[:middle], whole[:-3], changed):
        path.write_bytes(content)
        assert "not a whole model archive" in refusal(path)


def test_loading_imports_nothing_from_the_working_folder(archive, tmp_path):
    for name in ("data", "common", "models"):
        save(tmp_path / f"{name}.py", "open('ran', 'w')")
    assert allennlp("predict", archive, "-", stdin='{"text": "a"}', cwd=tmp_path).status == 0
    assert not (tmp_path / "ran").exists()


def test_a_misspelt_override_names_the_nearest_key(archive):
    with pytest.raises(
        InputError, match=r"model\.frames\.bais is not a setting; did you mean 'bias'"
    ):
        load_archive(archive, overrides={"model.frames.bais": 1})
