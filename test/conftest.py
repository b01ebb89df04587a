"""Fixtures for every pytest suite. Helper functions are in support/."""

import inspect

import pytest

from support import gpu, tilelang_worker, toolchain


@pytest.fixture(scope="session")
def gpu_arch():
    """The GPU's architecture, such as 'sm_90'. Skips the test without a GPU."""
    return gpu.architecture() or pytest.skip("needs a GPU")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keeps the programs under test out of the user's cache folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TL_ATOMIC_DOWNLOADS", str(toolchain.DOWNLOADS))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


def pytest_pyfunc_call(pyfuncitem):
    """Runs a test marked `tilelang` in the release that its `release` names."""
    if not pyfuncitem.get_closest_marker("tilelang"):
        return None
    test = pyfuncitem.obj
    arguments = {
        name: pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters
    }
    if failure := tilelang_worker.run(pyfuncitem.funcargs["release"], test, arguments):
        pytest.fail(failure, pytrace=False)
    return True


def pytest_sessionfinish():
    tilelang_worker.shut_down()
