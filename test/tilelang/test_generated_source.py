"""The command on what real TileLang releases generate, with their own headers."""

import json

import pytest
from releases import long

from support import toolchain
from support.process import nvcc, tl_atomic

pytestmark = pytest.mark.tilelang


def generate(path, kernel, *arguments):
    from support import kernels

    path.write_text(kernels.generate(getattr(kernels, kernel)(*arguments)))
    return path


def lint(release, *arguments, status):
    flags = toolchain.tilelang_flags(release)
    report = tl_atomic(
        "--arch=sm_90a", "--format=json", *arguments, "--", *flags, status=status
    )
    return json.loads(report.stdout)["findings"]


def compile_cubin(release, path, status=0):
    flags = toolchain.tilelang_flags(release)
    return nvcc("-arch=sm_90a", "-cubin", *flags, path, cwd=path.parent, status=status)


@pytest.mark.parametrize(
    ("release", "kernel", "check", "word"),
    [
        long("0.1.7.post3", ("scalar", "add", "int64"), "unsupported-dtype", "int64"),
        ("0.1.8", ("fragment_add", "float16", "float32"), "missing-cast", "float2"),
        long("0.1.16", ("scalar", "add", "int16"), "unsupported-dtype", "int16"),
        ("0.1.16", ("returning_add", "uint16"), "unsupported-dtype", "uint16"),
        *(
            long("0.1.13", (*kernel, dtype), "unsupported-dtype", dtype)
            for kernel in (("scalar", "add"), ("returning_add",))
            for dtype in ("int16", "uint16")
        ),
    ],
    ids=str,
)
def test_fault_is_diagnosed_and_fixed(release, kernel, check, word, tmp_path):
    path = generate(tmp_path / "kernel.cu", *kernel)
    # A returning add compiles, to libcu++'s emulation.
    if kernel[0] != "returning_add":
        failure = compile_cubin(release, path, status=None)
        assert failure.returncode != 0
        assert "Atomic" in failure.stderr

    [finding] = lint(release, path, status=1)
    assert finding["check"] == f"tl-atomic-{check}"
    assert word in finding["message"], finding
    assert "Atomic" in path.read_text().split("\n")[finding["line"] - 1]

    lint(release, "--fix", path, status=0)
    assert lint(release, path, status=0) == []
    compile_cubin(release, path)


@pytest.mark.parametrize("release", ["0.1.8"])
def test_tma_add_of_int16_is_diagnosed(release, tmp_path):
    path = generate(tmp_path / "kernel.cu", "tma_add", "int16")
    # The compiler cannot see this fault: the instruction carries no type.
    compile_cubin(release, path)
    [finding] = lint(release, path, status=1)
    assert finding["check"] == "tl-atomic-tma-dtype"
    assert "int16" in finding["message"], finding


@pytest.mark.parametrize(
    "release", [long("0.1.7.post3"), long("0.1.8"), long("0.1.13"), "0.1.16"]
)
def test_supported_types_get_no_finding(release, tmp_path):
    programs = [
        *(
            ("scalar", "add", dtype)
            for dtype in (
                "int32",
                "uint32",
                "float16",
                "bfloat16",
                "float32",
                "float64",
            )
        ),
        ("scalar", "max", "int32"),
        ("returning_add", "int32"),
        ("fragment_add", "float32", "float32"),
        ("pair_add", "float16", "float16"),
    ]
    if release != "0.1.7.post3":
        programs += [
            ("scalar", "add", "int64"),
            *(("tma_add", dtype) for dtype in ("float16", "float32", "int32")),
        ]
    paths = [generate(tmp_path / f"{'-'.join(p)}.cu", *p) for p in programs]
    assert lint(release, *paths, status=0) == []
