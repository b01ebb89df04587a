"""Runs tests in a process that has imported one TileLang release.

A process can load only one release, and takes seconds to, so each release gets
a worker that lives for the session.
"""

import concurrent.futures
import multiprocessing
import os
import sys
import traceback
from pathlib import Path
from unittest import mock

from support import toolchain

_workers = {}


def environment(release):
    """What a process needs to import the release and the hook."""
    site = toolchain.tilelang_site(release)
    if not (site / "tilelang").exists():
        raise toolchain.missing(f"TileLang {release}")
    prepended = {
        "PYTHONPATH": [site, toolchain.ROOT / "tools/python", toolchain.ROOT / "test"],
        "PATH": [toolchain.COMMAND.parent, Path(sys.executable).parent],
        "LD_LIBRARY_PATH": list(site.glob("nvidia/*/lib")),
    }
    return {
        name: os.pathsep.join(filter(None, [*map(str, paths), os.environ.get(name)]))
        for name, paths in prepended.items()
    }


def _call(test, arguments):
    # multiprocessing overrides PYTHONPATH with the parent's module path.
    sys.path[:0] = [
        path
        for path in os.environ["PYTHONPATH"].split(os.pathsep)
        if path not in sys.path
    ]
    try:
        test(**arguments)
    except BaseException:
        return traceback.format_exc()
    finally:
        if hook := sys.modules.get("tl_atomic.tilelang"):
            hook.disable()


def run(release, test, arguments):
    """Calls the test in the release's worker; returns its traceback if it fails."""
    if release not in _workers:
        spawn = multiprocessing.get_context("spawn")
        _workers[release] = concurrent.futures.ProcessPoolExecutor(1, spawn)
    cache = f"{os.environ['XDG_CACHE_HOME']}/tilelang-{release}"
    # The first call starts the process, which inherits this environment.
    with mock.patch.dict(os.environ, environment(release), TILELANG_CACHE_DIR=cache):
        result = _workers[release].submit(_call, test, arguments)
    return result.result()


def shut_down():
    while _workers:
        _workers.popitem()[1].shutdown()
