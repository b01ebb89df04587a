"""Nothing leaves a run without a word."""

import json
from pathlib import Path

import pytest
from samples import (
    CLEAN,
    FAULTY,
    FAULTY_HEADER,
    WRONG_SIGN,
    commit_all,
    database,
    entry,
    lint,
    places,
    report,
    write,
)

from support.process import tl_atomic

TEMPLATE = "template <class T> __global__ void k(T *p) {\n  atomicAdd(p, T(1));\n}\n"


@pytest.mark.parametrize(
    ("source", "reason", "status"),
    [
        (TEMPLATE, "no-instantiation", 0),
        ("__global__ void k(Missing *p) {\n  atomicAdd(p, 1);\n}\n", "error", 2),
        (
            "#if !__has_builtin(__builtin_trap)\n"
            "__global__ void k(int *p) { atomicAdd(p, 1); }\n#endif\n",
            "compiler-specific",
            0,
        ),
        (
            '__global__ void k() {\n  asm("multimem.red.async.add.u32;");\n}\n',
            "unknown-api",
            0,
        ),
        (
            "__global__ void k(int *p) {\n  *p = atomicAdd(p, 1)"
            + " + 1" * 6000
            + ";}",
            "depth-limit",
            0,
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_atomic_that_was_not_judged_is_counted(source, reason, status):
    write({"a.cu": source + CLEAN})
    (site,) = report("--arch=80", "a.cu", status=status)["unjudged"]
    assert (site["line"], site["reason"]) == (2, reason)
    result = lint("--fail-on-unjudged", "--format=sarif", "a.cu", status=2)
    assert "1 not judged" in result.stderr
    assert "a.cu:2:" in result.stderr
    (invocation,) = json.loads(result.stdout)["runs"][0]["invocations"]
    assert {"id": f"unjudged/{reason}"} in [
        each.get("descriptor") for each in invocation["toolExecutionNotifications"]
    ]


def test_one_instantiation_in_any_unit_is_enough():
    write({"k.cuh": TEMPLATE, "a.cu": '#include "k.cuh"\n'})
    write({"b.cu": '#include "k.cuh"\ntemplate __global__ void k(int *);\n'})
    lint("--fail-on-unjudged", "a.cu", status=2)
    lint("--fail-on-unjudged", ".")


@pytest.mark.parametrize(
    ("comment", "status"),
    [("NOLINT", 0), ("NOLINT(tl-atomic-*)", 0), ("NOLINT(bugprone-*)", 2)],
)
def test_nolint_accepts_an_atomic_that_was_not_judged(comment, status):
    write({"a.cu": TEMPLATE.replace(";", f"; // {comment}")})
    lint("--fail-on-unjudged", "a.cu", status=status)


def test_missing_header_is_listed_once_and_the_rest_is_judged():
    source = '#include "gone.h"\nGone gone;\n' + WRONG_SIGN
    write({"a.cu": source, "b.cu": source})
    result = report("--arch=80", "--fix", "--unsafe-fixes", ".", status=2)
    (error,) = result["errors"]
    assert error["message"] == "'gone.h' file not found; 2 files need it"
    assert len(result["findings"]) == 2
    assert result["incomplete_files"] == ["a.cu", "b.cu"]
    assert Path("a.cu").read_text() == source


@pytest.mark.parametrize(
    ("folder", "place"),
    [
        ("third_party", "a.cu:2"),
        ("opt/nvshmem/include", "a.cu:2"),
        ("libnvshmem-linux-x86_64-3.4.5_cuda13-archive/include", "a.cu:2"),
        ("usr/include/nvshmem_13", "a.cu:2"),
        ("nvshmem_demo/include", "nvshmem_demo/include/l.cuh:2"),
    ],
)
def test_library_kernel_is_reported_at_its_launch(folder, place):
    write({f"{folder}/l.cuh": TEMPLATE})
    launch = "void go(short *p) { k<<<1, 1>>>(p); }\n"
    write({"a.cu": f'#include "{folder}/l.cuh"\n' + launch})
    assert places("--arch=80", ".") == [place]


@pytest.mark.parametrize(
    ("file", "command"),
    [
        ("a.cpp", "/opt/kokkos/nvcc_wrapper -DON -c a.cpp"),
        ("a.cpp", "./wrapper -DON -x cu -c a.cpp"),
        ("a.cu", "./wrapper -DON -ccbin clang++ --device-c a.cu"),
        ("a.cu", "nvcc -DON -Xlinker -E a.cu -o app"),
        ("a.cu", "/bin/sh -ec 'cd . && nvcc -DON -c a.cu && gcc -E x.c'"),
        ("a.cu", "nvcc -M a.cu -E; nvcc -DOTHER,ON -c a.cu"),
        ("a.cu", "clang++ -Wp,-DON -c a.cu"),
    ],
)
def test_each_kind_of_cuda_entry_is_analysed(file, command):
    write({file: f"#ifdef ON\n{FAULTY}#endif\n"})
    database({**entry(file), "command": command})
    assert places("--arch=80", "-p", "build") == [f"{file}:3"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-E", "compiles '"),
        ("$(pkg-config)", "ignoring the compiler flag '$(pkg-config)'"),
        ("-Xcompiler -fpack-struct=1", "ignoring the compiler flag '-fpack-struct=1'"),
        ("-gencode arch=compute_35,code=sm_35", "cannot analyse for sm_35"),
    ],
)
def test_what_is_dropped_from_an_entry_is_named(flags, message):
    write({"a.cu": CLEAN, "b.cu": CLEAN})
    database(entry("a.cu"), entry("b.cu", f"-arch=sm_80 {flags}"))
    assert message in tl_atomic("-p", "build").stderr


def test_target_below_the_table_is_one_message():
    write({"a.cu": CLEAN, "b.cu": CLEAN})
    result = report("--arch=sm_35", ".", status=2)
    assert (len(result["errors"]), result["findings"]) == (1, [])


def test_unreadable_options_file_is_an_error():
    write({"a.cu": CLEAN, "b.cpp": CLEAN})
    database(entry("a.cu"), entry("b.cpp", "--options-file gone.rsp"))
    assert "gone.rsp" in lint("-p", "build", status=2).stderr


def test_files_that_are_left_out_are_named():
    write({"a.cu": CLEAN, "off/b.cu": FAULTY, "third_party/c.cu": FAULTY})
    write({"off/.clang-tidy": "Checks: '-tl-atomic-*'"})
    messages = lint(".").stderr
    assert f"turns off every check in '{Path.cwd()}/off'" in messages
    assert f"vendored or linked code in '{Path.cwd()}/third_party'" in messages
    write({"unread.cuh": FAULTY_HEADER})
    database(entry("a.cu"))
    messages = lint("-p", "build", ".").stderr
    assert f"lacks: '{Path.cwd()}/off/b.cu'" in messages
    assert f"no unit reads: '{Path.cwd()}/unread.cuh'" in messages


def test_named_header_that_its_includer_skips_is_analysed_alone():
    write({"a.cu": '#ifdef OFF\n#include "h.cuh"\n#endif\n', "h.cuh": FAULTY_HEADER})
    database(entry("a.cu"))
    assert places("-p", "build", "h.cuh") == ["h.cuh:3"]


@pytest.mark.parametrize(("checks", "status"), [("bugprone-*", 1), ("tl-atomic-*", 0)])
def test_header_filter_holds_only_if_written_for_these_checks(checks, status):
    write({"a.cu": '#include "h.cuh"\n', "h.cuh": FAULTY_HEADER})
    write({".clang-tidy": f"Checks: '-*,{checks}'\nHeaderFilterRegex: 'hpp$'\n"})
    lint("a.cu", status=status)


def test_plain_header_stands_for_the_cuda_files_that_include_it():
    kernel = "__global__ void k(Count *p) { atomicAdd(p, 1); }\n"
    write({"src/a.cu": '#include "types.h"\n' + kernel})
    write({"inc/types.h": "typedef short Count;\n", "host.hpp": "#include <QtGui>\n"})
    commit_all()
    assert places("--arch=80", "inc/types.h") == ["src/a.cu:2"]
    assert "no CUDA file includes it" in lint("host.hpp").stderr


@pytest.mark.parametrize(
    ("header", "command"),
    [("torch/extension.h", "pip install torch"), ("cute/tensor.hpp", "nvidia-cutlass")],
)
def test_missing_library_names_its_installer(header, command):
    write({"k.cu": f"#include <{header}>\n{CLEAN}"})
    assert command in tl_atomic("k.cu", "--", status=2).stderr
