"""Imports all that is Registrable and that an archive may need."""

# ruff: noqa: F401
import dataset_readers.coreference
import dataset_readers.readers
import dataset_readers.status
import dataset_readers.token_columns
import predictors.joint_parser
import semparse_models.decoders.ad3
import semparse_models.decoders.cky
import semparse_models.decoders.cupy_cky
import semparse_models.decoders.dp
import semparse_models.losses.latent_hinge
import semparse_models.losses.marginal
import semparse_models.models.ensemble
import semparse_models.models.fine_tuning
import semparse_models.models.grammar_model
import semparse_models.models.joint_parser
import semparse_models.modules.encoders.lstm
import semparse_models.modules.encoders.transformer
import semparse_models.modules.pruning.sieve
import semparse_models.tasks.coreference.task
import semparse_models.tasks.dependencies.task
import semparse_models.tasks.frames.task
import semparse_models.tasks.graphs.task
import semparse_models.tasks.propbank.task
import semparse_models.tasks.roles.pruner
import semparse_models.tasks.spans.task
import semparse_models.tasks.status.task
import semparse_models.tasks.trees.task
