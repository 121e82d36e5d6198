"""These need torchvision, FairScale, or an interface that huggingface_hub no longer has.

Other modules import their names, so any name can be imported, and fails when it is called.
"""
# Replace: commands/push_to_hf.py, common/push_to_hf.py, data/image_loader.py,
#   modules/vision/grid_embedder.py, modules/vision/region_detector.py,
#   nn/checkpoint/fairscale_checkpoint_wrapper.py, nn/parallel/fairscale_fsdp_accelerator.py


def __getattr__(name: str) -> type:
    if name.startswith("__"):
        raise AttributeError(name)

    def refuse(*args: object, **kwargs: object) -> None:
        raise NotImplementedError(
            f"{name} is not part of this AllenNLP, which lacks vision, FairScale and push-to-hf"
        )

    return type(name, (), {"__init__": refuse})
