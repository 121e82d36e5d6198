"""The Registrable Models: the joint parser, ensembles, fine-tuning and the grammar parser."""
