"""Loading any archive walks all of AllenNLP's modules, which takes a second even once imported."""
# Append to: common/plugins.py

_stock_import_module_and_submodules = import_module_and_submodules
_walked_packages = set()


def import_module_and_submodules(package_name, exclude=None):
    if package_name not in _walked_packages:
        _stock_import_module_and_submodules(package_name, exclude)
        _walked_packages.add(package_name)
