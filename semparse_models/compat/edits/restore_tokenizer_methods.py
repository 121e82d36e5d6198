"""AllenNLP calls two methods that transformers' tokenizers no longer have."""
# Append to: common/cached_transformers.py

from functools import partial

_stock_get_tokenizer = get_tokenizer


def _with_special_tokens(tokenizer: object, ids: list[int]) -> list[int]:
    example = tokenizer("a", return_special_tokens_mask=True)
    is_special = example["special_tokens_mask"]
    start, end = is_special.index(0), len(is_special) - is_special[::-1].index(0)
    return example["input_ids"][:start] + ids + example["input_ids"][end:]


def get_tokenizer(model_name: str, **kwargs: object) -> object:
    kwargs.pop("add_special_tokens", None)  # It is now the name of a method.
    tokenizer = _stock_get_tokenizer(model_name, **kwargs)
    if not hasattr(tokenizer, "encode_plus"):
        tokenizer.encode_plus = tokenizer.__call__
    if not hasattr(tokenizer, "build_inputs_with_special_tokens"):
        tokenizer.build_inputs_with_special_tokens = partial(_with_special_tokens, tokenizer)
    return tokenizer
