"""Untrained transformers of other families than BERT's."""

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

_SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}


def tiny_encoder(kind, bert_folder, folder):
    """Saves one of this `model_type` in the folder, with the tokenizer of the tiny BERT."""
    tokenizer = AutoTokenizer.from_pretrained(bert_folder)
    tokenizer.save_pretrained(folder)
    special = {"pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 3}
    config = AutoConfig.for_model(kind, vocab_size=len(tokenizer), **_SIZES, **special)
    for name in ("intermediate_size", "hidden_dim"):
        if hasattr(config, name):
            setattr(config, name, 16)
    torch.manual_seed(0)
    AutoModel.from_config(config).save_pretrained(folder)
    return folder
