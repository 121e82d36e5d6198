"""Our classes are registered wherever AllenNLP's own are.

This names one module and not a package, since AllenNLP imports every module of a default plugin,
and some of ours need extras.
"""
# Append to: common/plugins.py

_stock_plugins = DEFAULT_PLUGINS

DEFAULT_PLUGINS = ("predictors.registry", *_stock_plugins)
