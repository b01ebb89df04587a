"""The header cache changes nothing but the time."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from samples import CLEAN, FAULTY, WRONG_SIGN, lint, places, report, write

from support import toolchain
from support.process import run

KERNEL = "#include <count.h>\n__global__ void k(Count *p) { atomicAdd(p, 1); }\n"
FLAGS = ["--", "-isystem", "first", "-isystem", "second"]


def entries():
    return sorted(Path("cache").glob("llvmcache-*"))


def cached(*arguments, **options):
    return lint("--cache-dir=cache", *arguments, **options)


def test_entry_serves_other_files_with_the_same_headers():
    write({"a.cu": "#include <cstdint>\n" + FAULTY})
    write(
        {
            "b/b.cu": '// Other.\n#include "b.h"\n',
            "b/b.h": "#pragma once\n#include <cstdint>\n" + FAULTY,
        }
    )
    cached("a.cu", status=1)
    (entry,) = entries()
    inode = entry.stat().st_ino
    cached("b.cu", "--cache-dir=../cache", cwd="b", status=1)
    assert entry.stat().st_ino == inode
    assert b"faulty" not in entry.read_bytes()
    (own,) = set(entries()) - {entry}
    assert own.stat().st_size < entry.stat().st_size / 10


OWN_HEADER = "#pragma once\ntemplate <class T> __device__ void add(T *p) {\n  %s;\n}\n"


@pytest.mark.parametrize(
    ("before", "header"),
    [
        ("", OWN_HEADER % "atomicAdd(p, 1)"),
        ("", OWN_HEADER % "atomicMin((unsigned *)p, 1u)"),
        ("", OWN_HEADER % "" + "inline " + FAULTY.replace("global", "device")),
        ("", OWN_HEADER % "" + "template <class T> void f(T p) { p.fetch_add(1); }"),
        ("", (OWN_HEADER % "atomicAdd(p, 1)").replace("#pragma once", "")),
        ("#define ADD atomicAdd(p, 1)\n", OWN_HEADER % "ADD"),
        ("#ifdef LATER\n#error\n#endif\n", OWN_HEADER % "" + "#define LATER\n"),
    ],
)
def test_own_headers_give_the_same_report_from_the_cache(before, header):
    kernel = "__global__ void k(short *p) { add(p); }\n"
    write({"a.cu": f'{before}#include "h.cuh"\n{kernel}', "h.cuh": header})
    expected = report("--arch=80", "--no-cache", "a.cu", status=None)
    assert not expected["errors"]
    for _ in range(2):
        assert report("--arch=80", "--cache-dir=cache", "a.cu", status=None) == expected


def test_edit_to_an_own_header_keeps_the_libraries_entry():
    write({"a.cu": '#include "h.cuh"\n', "h.cuh": "#pragma once\n" + CLEAN})
    cached("a.cu")
    largest = max(entries(), key=lambda each: each.stat().st_size)
    inode = largest.stat().st_ino
    write({"h.cuh": "#pragma once\n" + WRONG_SIGN})
    cached("a.cu", status=1)
    assert largest.stat().st_ino == inode


def test_macro_of_a_library_is_not_visible_before_its_include():
    source = "#define NEW (VERSION > 1)\n#if !NEW\n#define OLD\n#endif\n"
    write({"a.cu": f"{source}#include <v.h>\n#ifdef OLD\n{FAULTY}#endif\n"})
    write({"first/v.h": "#pragma once\n#define VERSION 2\n"})
    cached("a.cu", *FLAGS, status=1)


def test_run_that_overflows_the_bound_keeps_what_fits():
    write({"a.cu": FAULTY})
    arguments = ["--cache-size=20", "--arch=86,89,90,100", "-j1", "a.cu"]
    cached(*arguments, status=1)
    kept = [(each, each.stat().st_ino) for each in entries()]
    assert 0 < len(kept) < 5
    cached(*arguments, status=1)
    assert [(each, each.stat().st_ino) for each in entries()] == kept


def test_pythons_headers_are_cached_although_builds_name_them_with_i():
    write({"a.cu": "#include <Python.h>\n" + FAULTY})
    write({"python/Python.h": "#pragma once\nstruct InPythonHeader;\n"})
    cached("a.cu", "--", "-Ipython", status=1)
    (entry,) = entries()
    assert b"InPythonHeader" in entry.read_bytes()


def test_header_changes_invalidate():
    write({"a.cu": KERNEL, "second/count.h": "#pragma once\nusing Count = float;\n"})
    cached("a.cu", *FLAGS)
    # The same size and modification time.
    before = Path("second/count.h").stat()
    write({"second/count.h": "#pragma once\nusing Count = short;\n"})
    os.utime("second/count.h", ns=(before.st_atime_ns, before.st_mtime_ns))
    cached("a.cu", *FLAGS, status=1)
    write({"first/count.h": "#pragma once\nusing Count = COUNT;\n"})
    cached("a.cu", *FLAGS, "-DCOUNT=int")
    cached("a.cu", *FLAGS, "-DCOUNT=long", status=1)


def test_header_that_hides_a_cached_one_invalidates():
    write({"a.cu": KERNEL, "first/x": "", "second/count.h": "using Count = int;\n"})
    cached("a.cu", *FLAGS)
    write({"first/count.h": "using Count = short;\n"})
    cached("a.cu", *FLAGS, status=1)


def test_other_build_of_the_tool_does_not_share_entries(tmp_path):
    write({"a.cu": FAULTY, "copy/bin/tl-atomic": toolchain.COMMAND.read_bytes()})
    for folder in ("include", "share"):
        Path("copy", folder).symlink_to(toolchain.BUILD / folder)
    command = tmp_path / "copy/bin/tl-atomic"
    for count, mode in enumerate((0o755, 0o700), 1):
        command.chmod(mode)
        run(command, "--arch=80", "--cache-dir=cache", "a.cu", status=1)
        assert len(entries()) == count


@pytest.mark.parametrize(
    ("source", "header"),
    [
        ("#define COUNT short\n#include <count.h>\n", "using Count = COUNT;"),
        (
            "#ifndef SEEN\n#define COUNT short\n#endif\n#include <count.h>\n"
            "using Count = COUNT;\n",
            "#define SEEN",
        ),
        ("using Short = short;\n#include <count.h>\n", "using Count = Short;"),
        ("#include <count.h>\n", '#include "own.h"'),
    ],
    ids=["macro-before", "condition-changes", "code-before", "library-includes-own"],
)
def test_prefix_keeps_the_meaning(source, header):
    write({"a.cu": source + "__global__ void k(Count *p) { atomicAdd(p, 1); }\n"})
    write({"vendor/count.h": f"#pragma once\n{header}\n"})
    write({"own.h": "using Count = short;\n" + FAULTY})
    arguments = ["--arch=80", "a.cu", "--", "-Ivendor", "-I."]
    assert report("--cache-dir=cache", *arguments) == report("--no-cache", *arguments)


def test_header_without_a_guard_is_not_read_twice():
    write({"a.cu": KERNEL, "first/count.h": "struct S {};\nusing Count = short;\n"})
    assert places("--arch=80", "a.cu", *FLAGS) == ["a.cu:2"]


def test_corrupt_entry_is_named_and_rebuilt():
    write({"a.cu": FAULTY})
    expected = cached("a.cu", status=1).stdout
    (entry,) = entries()
    whole = entry.read_bytes()
    for damaged in (b"", whole[:5000] + bytes([whole[5000] ^ 1]) + whole[5001:]):
        entry.write_bytes(damaged)
        result = cached("a.cu", status=1)
        assert result.stdout == expected
        assert f"{entry}' was corrupt" in result.stderr
        assert "corrupt" not in cached("a.cu", status=1).stderr


def test_unusable_folder_is_only_a_warning():
    write({"a.cu": FAULTY, "cache": "a file"})
    assert "cannot write to the cache" in cached("a.cu", status=1).stderr


def test_size_is_bounded_under_concurrent_runs():
    write({"a.cu": FAULTY, "cache/notes.txt": "not ours"})
    with ThreadPoolExecutor(8) as pool:
        results = pool.map(
            lambda n: cached("--cache-size=30", "a.cu", "--", f"-DN={n % 4}", status=1),
            range(8),
        )
        assert len({(each.stdout, each.stderr) for each in results}) == 1
    assert 0 < sum(each.stat().st_size for each in entries()) <= 30 << 20
    assert Path("cache/notes.txt").exists()
