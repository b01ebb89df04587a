"""The runtime under NVRTC, what including it adds, and its manual's examples."""

import re

import pytest

from support import nvrtc, toolchain
from support.process import nvcc, run

HEADERS = toolchain.RUNTIME_INCLUDE / "tl_atomic"
PUBLIC = "".join(f"#include <tl_atomic/{h.name}>\n" for h in HEADERS.glob("*.cuh"))
CUDA_INCLUDES = [toolchain.cuda_root() / "include" / part for part in ("", "cccl")]


@pytest.mark.parametrize(("standard", "target"), [(17, "sm_75"), (20, "sm_90")])
def test_compiles_with_nvrtc(standard, target):
    inputs = toolchain.ROOT / "test/runtime/Inputs"
    options = [f"-std=c++{standard}", f"-arch={target}", f"-I{inputs}"]
    source = PUBLIC + '#include "sample.cu"\n'
    status, log, ptx = nvrtc.compile(source, *options, *nvrtc.include_flags())
    assert (status, log) == (0, "")
    assert "red.relaxed.gpu.global.max.s64" in ptx


def clang(source, *flags):
    return run(
        toolchain.llvm_tool("clang++"),
        *("-x", "cuda", "--cuda-device-only", "--cuda-gpu-arch=sm_90", "-w"),
        f"--cuda-path={toolchain.cuda_root()}",
        *(f"-I{path}" for path in (toolchain.RUNTIME_INCLUDE, *CUDA_INCLUDES)),
        *flags,
        "-",
        input=source,
    ).stdout


def global_names(source):
    dump = clang(source, "-fsyntax-only", "-Xclang", "-ast-dump")
    # A top-level line is a kind, an address, a place, and then what is declared.
    lines = re.findall(r"^[|`]-(\w+) .*?> \S+ (.*)", dump, re.M)
    return {
        (kind, re.sub(r"\b(used|referenced) |0x\w+", "", what)) for kind, what in lines
    }


def macros(source):
    return set(re.findall(r"^#define (\w+)", clang(source, "-E", "-dM"), re.M))


def test_adds_only_its_namespace_and_its_macros():
    toolkit = "".join(
        f"#include <{name}>\n"
        for name in (
            *("cuda.h", "cuda_bf16.h", "cuda_fp8.h", "cuda_fp16.h", "cuda/atomic"),
            *("cuda/std/cstdint", "cuda/std/type_traits", "limits"),
        )
    )
    names = global_names(PUBLIC) - global_names(toolkit)
    assert {(kind, what.split()[0]) for kind, what in names} == {
        ("NamespaceDecl", "tl_atomic")
    }
    added = macros(PUBLIC) - macros(toolkit)
    assert {name[: len("TL_ATOMIC_")] for name in added} == {"TL_ATOMIC_"}


@pytest.mark.parametrize("page", ["runtime.md", "runtime-bulk.md"])
def test_examples_in_the_manual_compile(page, tmp_path):
    text = (toolchain.ROOT / "docs" / page).read_text()
    examples = re.findall(r"^```cuda\n(.*?)^```", text, re.M | re.S)
    assert examples
    (tmp_path / "examples.cu").write_text("".join(examples))
    nvcc("-arch=sm_90", "--Werror=all-warnings", "-c", "examples.cu", cwd=tmp_path)
