"""Dataset readers, over the codecs in `formats`."""
