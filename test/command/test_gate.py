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
    assert json.loads(Path("old/base.json").read_text())["version"] == 1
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
    write({"a.cu": FAULTY + "broken", "base.json": "old"})
    assert "was not written" in lint("--write-baseline=base.json", ".", status=2).stderr
    assert Path("base.json").read_text() == "old"


def test_newer_baseline_is_refused():
    write({"a.cu": CLEAN, "base.json": '{"version": 2, "findings": []}'})
    assert (
        "'base.json' has version 2"
        in lint("--baseline=base.json", ".", status=2).stderr
    )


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
        ({"third_party/lib.h": ""}, ["a.cu:2", "h.cuh:3"]),
    ],
)
def test_changed_since(change, expected):
    write(change)
    status = 1 if expected else 0
    assert places("--arch=80", "--changed-since=HEAD", ".", status=status) == expected
    commit_all()
    assert places("--arch=80", "--changed-since=HEAD~", ".", status=status) == expected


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
