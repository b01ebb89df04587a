"""The header cache changes nothing but the time."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from samples import FAULTY, lint, places, report, write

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
    assert [each.stat().st_ino for each in entries()] == [inode]
    assert b"faulty" not in entry.read_bytes()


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
