"""Fixtures for every pytest suite. Helper functions are in support/."""

import pytest

from support import gpu


@pytest.fixture(scope="session")
def gpu_arch():
    """The GPU's architecture, such as 'sm_90'. Skips the test without a GPU."""
    return gpu.architecture() or pytest.skip("needs a GPU")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keeps the programs under test out of the user's cache folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield
