"""Imports everything Registrable. AllenNLP loads this module as a default plugin."""

# ruff: noqa: F401
import predictors.inference_registry
import predictors.semantic_role_labeling
import predictors.serializer
import semparse_models.training.distributed
import semparse_models.training.experiment
import semparse_models.training.grammar_trainers
import semparse_models.training.loader
import semparse_models.training.sparse_sgd
import semparse_models.training.trainer
import semparse_models.training.weight_average
