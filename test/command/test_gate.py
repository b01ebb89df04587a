"""Baselines, --changed-since and --shard."""

import json
import shutil
from pathlib import Path

import pytest
from samples import (
    CLEAN,
    FAULTY,
    FAULTY_HEADER,
    commit_all,
    git,
    lint,
    places,
    report,
    write,
)


def test_baseline_survives_moved_lines_and_a_moved_checkout():
    write({"old/src/a.cu": FAULTY})
    lint("--write-baseline=base.json", "src", cwd="old")
    assert json.loads(Path("old/base.json").read_text())["version"] == 2
    shutil.move("old", "new")
    write(
        {
            "new/src/a.cu": "// Moved.\r\n"
            + FAULTY.replace("  ", "\t").replace("\n", "\r\n")
        }
    )
    result = lint("--arch=90", "--baseline=new/base.json", "new/src")
    assert "1 in the baseline" in result.stderr


def test_baseline_accepts_no_more_than_it_lists():
    write({"a.cu": FAULTY})
    lint("--write-baseline=base.json", ".")
    write({"a.cu": FAULTY + FAULTY.replace("faulty", "again"), "b.cu": FAULTY})
    assert places("--arch=80", "--baseline=base.json", ".") == ["a.cu:5", "b.cu:2"]


def test_fix_leaves_accepted_findings_alone():
    write({"a.cu": FAULTY})
    lint("--write-baseline=base.json", ".")
    write({"b.cu": FAULTY})
    lint("--baseline=base.json", "--fix", ".")
    assert Path("a.cu").read_text() == FAULTY != Path("b.cu").read_text()


def test_incomplete_analysis_keeps_the_old_baseline():
    old = '{"version": 1, "findings": []}'
    write({"a.cu": FAULTY + "broken", "base.json": old})
    assert "was not written" in lint("--write-baseline=base.json", ".", status=2).stderr
    assert Path("base.json").read_text() == old


def test_newer_baseline_is_refused():
    write({"a.cu": CLEAN, "base.json": '{"version": 3, "findings": []}'})
    assert (
        "'base.json' has version 3"
        in lint("--baseline=base.json", ".", status=2).stderr
    )


@pytest.mark.parametrize("version", [1, 2])
def test_baseline_of_each_format_version_opens_whole(version):
    shutil.copytree(Path(__file__).parent / "Inputs/baselines", "stored")
    arguments = ["--arch=80", f"--baseline=stored/version-{version}.json", "stored"]
    assert report(*arguments, status=0)["summary"]["baselined"] == 3
    write({"stored/new.cu": FAULTY})
    assert places(*arguments) == ["stored/new.cu:2"]


MULTI_LINE = (
    "__global__ void k(int *p, int *q) {\n  atomicMin(\n(unsigned *)%s, 1u);\n}"
)
TEMPLATE = "template <class T> __global__ void k(T *p) { atomicAdd(p, T(1)); }\n"
HELPER = "__device__ void add(float *p) { atomicAdd(p, 1.f); }\n"
CALLER = "__global__ void %s() { float local[2]; add(local); }\n"


@pytest.mark.parametrize(
    ("accepted", "new"),
    [
        (MULTI_LINE % "p", MULTI_LINE % "q"),
        (
            TEMPLATE + "template __global__ void k(short *);\n",
            TEMPLATE + "template __global__ void k(long *);\n",
        ),
        (HELPER + CALLER % "first", HELPER + CALLER % "first" + CALLER % "second"),
    ],
)
def test_baseline_tells_calls_instantiations_and_callers_apart(accepted, new):
    write({"a.cu": accepted})
    assert "1 in the baseline" in lint("--write-baseline=base.json", ".").stderr
    lint("--baseline=base.json", ".")
    write({"a.cu": new})
    lint("--baseline=base.json", ".", status=1)


@pytest.mark.parametrize("text", [CLEAN, '{"name": "package"}', "[]"])
def test_only_a_baseline_is_overwritten(text):
    write({"a.cu": FAULTY, "other": text})
    result = lint("--write-baseline=other", ".", status=2)
    assert "'other' is not a baseline" in result.stderr
    assert Path("other").read_text() == text


@pytest.fixture
def repository():
    write({"a.cu": FAULTY, "b é.cu": '#include "h.cuh"\n', "h.cuh": FAULTY_HEADER})
    commit_all()


@pytest.mark.usefixtures("repository")
@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"README": "text"}, []),
        ({"a.cu": "\n" + FAULTY}, ["a.cu:3"]),
        ({"h.cuh": "\n" + FAULTY_HEADER}, ["h.cuh:4"]),
        ({"b é.cu": '\n#include "h.cuh"\n'}, ["h.cuh:3"]),
        ({"new.cu": FAULTY}, ["new.cu:2"]),
        ({".clang-tidy": "Checks: ''"}, ["a.cu:2", "h.cuh:3"]),
        ({"third_party/lib.h": ""}, []),
    ],
)
def test_changed_since(change, expected):
    write(change)
    status = 1 if expected else 0
    assert places("--arch=80", "--changed-since=HEAD", ".", status=status) == expected
    commit_all()
    assert places("--arch=80", "--changed-since=HEAD~", ".", status=status) == expected


@pytest.mark.parametrize(
    ("include", "header", "flags"),
    [
        ("#include <outer.h>", "sys/inner.h", []),
        ('#include "third_party/types.tpp"', "third_party/types.tpp", []),
        ("#include <computed.h>", "sys/inner.h", ["-DPART=<inner.h>"]),
    ],
)
def test_changed_since_follows_libraries(include, header, flags):
    kernel = "\n__global__ void k(Count *p) { atomicAdd(p, 1); }\n"
    write({"a.cu": include + kernel, "b.cu": FAULTY, header: "typedef int Count;\n"})
    write({"sys/outer.h": "#include <inner.h>\n", "sys/computed.h": "#include PART\n"})
    commit_all()
    write({header: "typedef short Count;\n"})
    arguments = ["--arch=80", "--changed-since=HEAD", ".", "--", "-isystem", "sys"]
    assert places(*arguments, *flags) == ["a.cu:2"]


@pytest.mark.usefixtures("repository")
def test_deleting_a_header_affects_its_includers():
    Path("h.cuh").unlink()
    assert (
        "'h.cuh' file not found" in lint("--changed-since=HEAD", ".", status=2).stderr
    )


@pytest.mark.usefixtures("repository")
def test_changes_on_the_other_branch_do_not_count():
    write({"a.cu": "\n" + FAULTY})
    commit_all()
    git("branch", "ahead")
    git("checkout", "-q", "HEAD~")
    assert "0 files" in lint("--changed-since=ahead", ".").stderr


@pytest.mark.usefixtures("repository")
@pytest.mark.parametrize("revision", ["nowhere", "--output=file"])
def test_unknown_revision_is_named(revision):
    assert revision in lint(f"--changed-since={revision}", ".", status=2).stderr


def test_shards_cover_each_file_once():
    write({f"{n}.cu": FAULTY for n in range(7)})
    shards = [report("--arch=80", f"--shard={n}/3", ".")["findings"] for n in (1, 2, 3)]
    assert [len(each) for each in shards] == [3, 2, 2]
    files = sorted(each["file"] for shard in shards for each in shard)
    assert files == [f"{n}.cu" for n in range(7)]
