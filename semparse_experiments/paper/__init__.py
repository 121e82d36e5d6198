"""The experiments of Peng et al. (2018), section 6, for `allennlp reproduce`."""
