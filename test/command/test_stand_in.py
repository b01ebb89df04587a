"""tl-atomic-nvcc checks, and is otherwise nvcc."""

import os
from pathlib import Path

import pytest
from samples import CLEAN, DTYPE, FAULTY, WRONG_SIGN, write

from support import toolchain
from support.process import run, tl_atomic

STAND_IN = toolchain.STAND_IN
SIGN = "[tl-atomic-minmax-sign]"


def outcome(*command, **options):
    result = run(*command, status=None, **options)
    return result.returncode, result.stdout, result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["--version"],
        [],
        ["--no-such-flag", "clean.cu"],
        ["-c", "absent.cu"],
        ["-ptx", "clean.cu", "-o", "/dev/stdout", "-Xcicc=-O0"],
        ["-ptx", "warns.cu"],
        ["-ptx", "broken.cu"],
        ["-M", "wrong.cu"],
        ["-E", "wrong.cu", "-o", "wrong.ii"],
        ["-c", "host.cpp"],
    ],
)
def test_is_nvcc_where_there_is_no_finding(arguments):
    write(
        {
            "clean.cu": CLEAN,
            "wrong.cu": WRONG_SIGN,
            "warns.cu": "__global__ void k() { int unused; }\n",
            "broken.cu": "__global__ void k() { undeclared(); }\n",
            "host.cpp": "int f();\n",
        }
    )
    assert outcome(STAND_IN, *arguments) == outcome(toolchain.nvcc(), *arguments)


def test_stops_or_warns():
    write({"k.cu": WRONG_SIGN})
    stopped = run(STAND_IN, "-c", "k.cu", status=1)
    assert (stopped.stdout, stopped.stderr.count(SIGN)) == ("", 1)
    assert not Path("k.o").exists()
    assert SIGN in run(STAND_IN, "-c", "k.cu", env={"TL_ATOMIC_MODE": "warn"}).stderr
    assert Path("k.o").exists()


def test_checks_each_source_with_the_real_flags():
    guarded = f"#if WIDE && __CUDA_ARCH__ == 900\n{FAULTY}#endif\n"
    write({"a.cu": CLEAN, "b.cpp": guarded, "flags": "-DWIDE -arch=sm_90"})
    command = [STAND_IN, "-x", "cu", "-ptx", "a.cu", "b.cpp", "-MD", "-MT", "flags"]
    run(*command[:-3])
    stopped = run(*command, "--options-file", "flags", status=1).stderr
    assert "b.cpp:3:3: warning" in stopped
    assert DTYPE in stopped


def test_takes_options_and_configuration():
    write({"k.cu": WRONG_SIGN})
    run(STAND_IN, "-ptx", "k.cu", env={"TL_ATOMIC_OPTIONS": "--checks=-minmax-sign"})
    write({".clang-tidy": "Checks: '-tl-atomic-*'"})
    assert run(STAND_IN, "-ptx", "k.cu").stderr == ""


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TL_ATOMIC_MODE", "off"),
        ("TL_ATOMIC_OPTIONS", "--fix"),
        ("TL_ATOMIC_OPTIONS", "--no-such-option"),
        ("TL_ATOMIC_NVCC", "/no/nvcc"),
    ],
)
def test_bad_setting_is_named(name, value):
    write({"k.cu": CLEAN})
    assert name in run(STAND_IN, "-c", "k.cu", env={name: value}, status=2).stderr


def test_says_what_it_could_not_check():
    write({"k.cu": CLEAN + "#pragma clang __debug crash\n"})
    assert "not checked in full" in run(STAND_IN, "-ptx", "k.cu").stderr
    env = {"TL_ATOMIC_OPTIONS": "--fail-on-unjudged"}
    assert "crashed" in run(STAND_IN, "-ptx", "k.cu", env=env, status=2).stderr


@pytest.mark.parametrize(
    "command",
    [
        ["nvcc"],
        [STAND_IN, "nvcc"],
        [STAND_IN, STAND_IN],
        [STAND_IN, "ccache", "nvcc"],
        ["ccache", STAND_IN],
        ["ccache", "nvcc"],
    ],
    ids=lambda command: "-".join(Path(word).name for word in command),
)
def test_checks_once_however_it_is_reached(command, tmp_path):
    """The nvcc on PATH is a script around the stand-in, and the next a link to it."""
    write({"k.cu": WRONG_SIGN, "script/nvcc": f'#!/bin/sh\nexec {STAND_IN} "$@"\n'})
    Path("script/nvcc").chmod(0o755)
    Path("link").mkdir()
    Path("link/nvcc").symlink_to(STAND_IN)
    folders = [tmp_path / "script", tmp_path / "link", toolchain.nvcc().parent]
    env = {
        "PATH": os.pathsep.join([*map(str, folders), os.environ["PATH"]]),
        "CUDA_HOME": None,
        "CCACHE_DIR": tmp_path / "ccache",
        "TL_ATOMIC_MODE": "warn",
    }
    result = run(*command, "-c", "k.cu", "-o", "k.o", env=env, timeout=120)
    assert result.stderr.count(SIGN) == 1
    assert Path("k.o").exists()


def test_cuda_home_has_the_stand_in_for_nvcc():
    write({"k.cu": WRONG_SIGN, "clean.cu": CLEAN})
    home = Path(tl_atomic("--print-cuda-home").stdout.strip())
    env = {"CUDA_HOME": home}
    assert tl_atomic("--print-cuda-home", env=env).stdout.strip() == str(home)
    assert SIGN in run(home / "bin/nvcc", "-c", "k.cu", env=env, status=1).stderr
    run(home / "bin/nvcc", "-c", "clean.cu", env=env)


def test_caches_the_headers_that_a_build_shares():
    def entries():
        return [path for path in Path("c").iterdir() if path.stat().st_size > 1000]

    for count, name in enumerate("abc"):
        write({f"{name}.cu": "#include <cuda_fp16.h>\n" + FAULTY})
        env = {"TL_ATOMIC_OPTIONS": "--cache-dir=c"}
        run(STAND_IN, "-c", f"{name}.cu", env=env, status=1)
        assert len(entries()) == (count == 2)
