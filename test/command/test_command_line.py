"""Exit statuses, bad input, and the requests that analyse nothing."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from samples import (
    CLEAN,
    CRASH,
    DTYPE,
    FAULTY,
    HANG,
    NO_ATOMICS,
    database,
    entry,
    lint,
    places,
    report,
    write,
)

from support import manual, toolchain
from support.process import run, tl_atomic


def test_clean_file():
    write({"a.cu": CLEAN})
    result = lint("a.cu")
    assert (result.stdout, result.stderr) == ("", "tl-atomic: 0 findings in 1 file\n")


def test_finding_replaces_the_compiler_error():
    write({"a.cu": FAULTY})
    result = lint("a.cu", status=1)
    first, *snippet = result.stdout.splitlines()[:4]
    assert re.fullmatch(rf"a\.cu:2:3: warning: .*'short'.* \[{DTYPE}\]", first)
    assert snippet[0] == "    2 |   atomicAdd(p, 1);"
    assert re.fullmatch(r"      \|   \^~*", snippet[1])
    assert snippet[2] == "      |   tl_atomic::store_add"
    assert result.stderr == "tl-atomic: 1 finding in 1 file, 1 fixable with --fix\n"


def test_unexplained_error_is_shown_beside_the_findings():
    write({"a.cu": FAULTY + "int broken = undeclared;\n"})
    result = lint("a.cu", status=2)
    assert DTYPE in result.stdout
    assert "a.cu:4:14: error: use of undeclared identifier" in result.stderr
    assert "no matching function" not in result.stderr


def test_assumed_target_is_stated():
    write({"a.cu": CLEAN})
    assert "sm_75 is assumed" in tl_atomic("a.cu").stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "nothing to analyse"),
        (["gone.cu"], "'gone.cu': No such file"),
        (["empty"], "no CUDA file to analyse in 'empty'"),
        (["include.cu"], "'gone.h' file not found"),
        (["--arch=sm_81", "a.cu"], "unknown architecture 'sm_81'"),
        (["--arch=gfx90a", "a.cu"], "unknown architecture 'gfx90a'"),
        (["--arch=90f", "a.cu"], "unknown architecture '90f'"),
        (["--arch=", "a.cu"], "empty list of architectures"),
        (["--checks=tl-atomic-cas-lop", "a.cu"], "did you mean 'tl-atomic-cas-loop'"),
        (["--checks=-*", "a.cu"], "enables no check"),
        (["--explain=nothing"], "unknown check 'nothing'"),
        (["--cuda-path=empty", "a.cu"], "no CUDA toolkit at"),
        (["a.cu", "--", "--cuda-path=empty"], "no CUDA toolkit at"),
        (["a.cu", "--", "-std=c++99"], "c++99"),
        (["a.cu", "--", "-I"], "'-I' needs a value"),
        (["a.cu", "--", "@gone.rsp"], "gone.rsp"),
        (["a.cu", "-Iinclude"], "compiler flags go after '--'"),
        (["--format=xml", "a.cu"], "xml"),
        (["--shard=0/2", "a.cu"], "invalid --shard '0/2'"),
        (["--shard=2/2", "a.cu"], "fewer files than shards"),
        (["--fix", "--diff", "a.cu"], "cannot be used together"),
        (["--changed-since=", "a.cu"], "'changed-since' needs a value"),
        (["-p", "empty"], "no compile_commands.json"),
        (["--baseline=gone.json", "a.cu"], "gone.json"),
    ],
)
def test_bad_input(arguments, cause):
    write({"a.cu": CLEAN, "include.cu": '#include "gone.h"\n', "empty/.keep": ""})
    assert cause in tl_atomic(*arguments, status=2).stderr


def test_oversized_and_special_files_are_refused():
    with Path("huge.cu").open("wb") as huge:
        huge.truncate(65 << 20)
    os.mkfifo("pipe.cu")
    assert "limit of 64 MiB" in lint("huge.cu", status=2).stderr
    assert "limit of 64 MiB" in lint(".", status=2).stderr
    assert "not a regular file" in lint("pipe.cu", status=2).stderr


@pytest.mark.parametrize(
    "text",
    [
        FAULTY[:-8],
        "#if\n#else\n#include\n#include <\n#define\n#endif\n#endif\n#",
        '#include "a.cu"\n',
        bytes(range(256)) * 8,
        FAULTY.encode("utf-16"),
    ],
    ids=["cut-off", "directives", "includes-itself", "binary", "utf-16"],
)
def test_broken_source_is_an_error_and_no_crash(text):
    write({"a.cu": text})
    result = lint("a.cu", status=2)
    assert "error: " in result.stderr
    assert "crashed" not in result.stderr


def test_crash_and_hang_cost_only_their_own_unit():
    write({"crash.cu": CRASH, "hang.cu": HANG, "last.cu": FAULTY})
    lint("last.cu", status=1)
    result = report("--arch=80", "--timeout=5", "-j2", ".", status=2)
    assert [each["file"] for each in result["findings"]] == ["last.cu"]
    crash, hang = result["errors"]
    assert (crash["file"], hang["file"]) == ("crash.cu", "hang.cu")
    assert "crashed" in crash["message"]
    assert "timed out after 5 seconds" in hang["message"]


def test_lost_output_is_an_error():
    write({"a.cu": FAULTY})
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(
            [toolchain.COMMAND, "--arch=80", "a.cu"],
            stdout=full,
            stderr=subprocess.PIPE,
        )
    assert result.returncode == 2
    assert b"cannot write the output" in result.stderr


def test_folder_leaves_out_hidden_and_vendored_files():
    names = ["src/a.cu", "src/third_party/b.cu", "src/.old/c.cu", "src/d.cpp"]
    write(dict.fromkeys(names, FAULTY))
    assert places("--arch=80", "src") == ["src/a.cu:2"]


def test_header_is_analysed_alone_only_if_nothing_includes_it():
    write(
        {
            "lone.cuh": "#pragma once\n" + FAULTY,
            "part.cuh": "__global__ void part(Count *p) { atomicAdd(p, 1); }\n",
            "a.cu": 'using Count = short;\n#include "part.cuh"\n',
        }
    )
    assert places("--arch=80", ".") == ["lone.cuh:3", "part.cuh:1"]
    database(entry("a.cu"))
    assert places("-p", "build", "part.cuh") == ["part.cuh:1"]
    assert places("-p", "build", "lone.cuh") == ["lone.cuh:3"]


def test_units_without_atomics_are_parsed_and_counted():
    write({"a.cu": NO_ATOMICS, "b.cu": CLEAN})
    summary = report("--arch=80", "--parse-all", ".", status=0)["summary"]
    assert (summary["files"], summary["files_without_atomics"]) == (2, 1)
    write({"a.cu": "broken\n"})
    lint(".", status=2)


@pytest.mark.parametrize(
    ("text", "flags", "status"),
    [
        ('#include "gone.h"\n', [], 2),
        ('#ifdef __CUDACC__\n#include "gone.h"\n#endif\n', [], 2),
        ('#ifdef _WIN32\n#include "gone.h"\n#endif\n', [], 0),
        ('#define PART "add.inc"\n#include PART\n', [], 1),
        ("", ["-include", "add.inc"], 1),
        ("__global__ void k(short *p) { OP(p, 1); }\n", ["-DOP=atomicAdd"], 1),
        ("__global__ void k(short *p) { JOIN(atomic, Add)(p, 1); }\n", [], 1),
    ],
)
def test_file_that_names_no_atomic_hides_nothing(text, flags, status):
    source = "#define JOIN(a, b) a##b\n" + text + NO_ATOMICS
    write({"a.cu": source, "add.inc": FAULTY})
    lint(".", "--", *flags, status=status)


def test_every_check_is_listed_and_explained():
    names = [line.split()[0] for line in tl_atomic("--list-checks").stdout.splitlines()]
    pages = sorted((toolchain.ROOT / "docs/checks").glob("[a-z]*.md"))
    assert sorted(names) == sorted(f"tl-atomic-{page.stem}" for page in pages)
    for page in pages:
        for name in (page.stem, f"tl-atomic-{page.stem}"):
            assert tl_atomic("--explain", name).stdout == page.read_text()


def test_manual_names_every_option():
    page = manual.prose(toolchain.ROOT / "docs/command.md")
    options = re.findall(r"^  (-[\w-]+)", tl_atomic("--help").stdout, re.MULTILINE)
    assert len(options) > 20
    assert [name for name in options if f"`{name}" not in page] == []


def test_installed_tree_can_be_moved():
    run("cmake", "--install", toolchain.BUILD, "--prefix", "first")
    shutil.move("first", "sécond place")
    command = Path("sécond place/bin/tl-atomic").absolute()
    Path("link").symlink_to(command)
    write({"a.cu": FAULTY})
    run("./link", "--arch=80", "--no-cache", "--fix", "a.cu")
    assert "tl_atomic::store_add" in Path("a.cu").read_text()
    assert (
        run("./link", "--print-include-dir").stdout == f"{command.parents[1]}/include\n"
    )
    assert run("./link", "--explain=cas-loop").stdout


def test_timing_tells_the_checks_from_the_rest():
    write({"a.cu": CLEAN})
    said = lint("--timing", "--no-cache", "a.cu", status=0).stderr
    total, checks = map(float, re.findall(r"(\d+\.\d\d) s", said))
    assert total > checks >= 0
