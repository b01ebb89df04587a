"""Leaves out the tests marked `long`, unless TL_ATOMIC_LONG_TESTS is set."""

import os


def pytest_configure(config):
    config.addinivalue_line("markers", "long: runs only with TL_ATOMIC_LONG_TESTS=1")


def pytest_collection_modifyitems(config, items):
    if not os.environ.get("TL_ATOMIC_LONG_TESTS"):
        long = [item for item in items if item.get_closest_marker("long")]
        config.hook.pytest_deselected(items=long)
        items[:] = [item for item in items if not item.get_closest_marker("long")]
