"""Configures lit: every *.cu and *.test under test/ is a test."""

import os
import re
import shlex
import sys
from pathlib import Path

import lit.formats

sys.path.insert(0, str(Path(__file__).parent))
from support import toolchain

config.name = "tl-atomic"
config.test_format = lit.formats.ShTest()
config.suffixes = [".cu", ".test"]
config.excludes = ["Inputs", "benchmarks", "gpu"]
config.test_source_root = str(toolchain.ROOT / "test")
config.test_exec_root = str(toolchain.BUILD / "test")

try:
    # A name comes before any that it starts with.
    substitutions = {
        "%tl-atomic": [toolchain.COMMAND],
        "%lattice-laws": [toolchain.BUILD / "bin/tl-atomic-lattice-laws"],
        "%plugin": [toolchain.PLUGIN],
        "%clang-tidy": [toolchain.llvm_tool("clang-tidy")],
        "%clang": [toolchain.llvm_tool("clang++")],
        "%nvcc": [toolchain.nvcc()],
        "%cuda": [toolchain.cuda_root()],
        "%runtime": [toolchain.RUNTIME_INCLUDE],
        "%python": [sys.executable],
        # For fragments that show other faults, and leave out all synchronisation.
        "%no_races": ["--checks=-barrier,-uninitialized"],
    }
    if lit_config.params.get("quick"):
        # Leave out the tests that need the large downloads.
        config.excludes += [
            test.name
            for suffix in config.suffixes
            for test in Path(config.test_source_root).rglob(f"*{suffix}")
            if re.search(rb"%\{(tilelang-|torch)", test.read_bytes())
        ]
    else:
        substitutions["%{torch}"] = toolchain.torch_flags()
        for release in toolchain.TILELANG_RELEASES:
            substitutions[f"%{{tilelang-{release}}}"] = toolchain.tilelang_flags(
                release
            )
except FileNotFoundError as error:
    lit_config.fatal(str(error))
config.substitutions += [
    (re.escape(name), shlex.join(map(str, words)))
    for name, words in substitutions.items()
]

config.environment["PATH"] = os.pathsep.join(
    [toolchain.llvm_path(), str(toolchain.nvcc().parent), os.environ["PATH"]]
)
config.environment["PYTHONPATH"] = config.test_source_root
config.environment["TL_ATOMIC_BUILD"] = str(toolchain.BUILD)
config.environment["TL_ATOMIC_DOWNLOADS"] = str(toolchain.DOWNLOADS)
config.environment["XDG_CACHE_HOME"] = str(toolchain.BUILD / "test/cache")
if lit_config.params.get("no_nvcc"):
    config.environment["TL_ATOMIC_TEST_NO_NVCC"] = "1"
for name in (
    "ASAN_OPTIONS",
    "CUDA_HOME",
    "NVCC_CCBIN",
    "NVCC_PREPEND_FLAGS",
    "UBSAN_OPTIONS",
):
    if name in os.environ:
        config.environment[name] = os.environ[name]
