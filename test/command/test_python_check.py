"""tl_atomic.check(), with its fixes compiled by the real NVRTC."""

import os
from pathlib import Path

import pytest
from samples import CLEAN, DTYPE, FAULTY, FAULTY_HEADER, NEEDS_SM90, WRONG_SIGN, write

from support import manual, nvrtc, toolchain


@pytest.fixture(autouse=True)
def package(monkeypatch):
    monkeypatch.syspath_prepend(toolchain.ROOT / "tools/python")
    monkeypatch.setenv("PATH", str(toolchain.COMMAND.parent), prepend=os.pathsep)
    return __import__("tl_atomic")


def test_finds_and_fixes(package):
    report = package.check(FAULTY, arch="sm_80", nvrtc=True)
    [finding] = report.findings
    assert (finding.check, finding.line, finding.column) == (DTYPE, 2, 3)
    assert (finding.header, finding.fix_is_safe, report.remaining) == (None, True, [])
    options = ["-arch=sm_80", *nvrtc.include_flags()]
    assert nvrtc.compile(FAULTY, *options).status
    assert nvrtc.compile(report.fixed, *options).status == 0


def test_clean_source_comes_back_as_it_is(package):
    source = "\ufeff// é\r\n" + CLEAN.replace("\n", "\r\n")
    assert package.check(source) == package.Report([], source, [], [])


def test_unsafe_fixes_are_asked_for(package):
    report = package.check(WRONG_SIGN, nvrtc=True)
    assert (report.fixed, report.remaining) == (WRONG_SIGN, report.findings)
    assert not package.check(WRONG_SIGN, nvrtc=True, unsafe_fixes=True).remaining


@pytest.mark.parametrize(
    ("arguments", "count"),
    [({"arch": 90}, 0), ({"arch": [80, "90a"]}, 1), ({"options": ["-arch=sm_90"]}, 0)],
)
def test_targets(package, arguments, count):
    assert len(package.check(NEEDS_SM90, nvrtc=True, **arguments).findings) == count


def test_changes_no_header(package):
    write({"add.cuh": FAULTY_HEADER})
    source = '#include "add.cuh"\n' + FAULTY
    report = package.check(source, options=[f"-I{Path.cwd()}"])
    assert [Path(each.header).name for each in report.remaining] == ["add.cuh"]
    assert "store_add" in report.fixed
    assert Path("add.cuh").read_text() == FAULTY_HEADER


def test_gives_advice_on_request(package):
    source = "__global__ void k(float *p) { atomicAdd(p, threadIdx.x); }"
    assert not package.check(source, nvrtc=True).findings
    report = package.check(source, nvrtc=True, advice=True, unsafe_fixes=True)
    assert "warp_add" in report.fixed


def test_counts_what_it_does_not_judge(package):
    source = "template <class T> __global__ void k(T *p) { atomicAdd(p, T(1)); }"
    assert [each.line for each in package.check(source, nvrtc=True).unjudged] == [1]


def test_unreadable_source_is_never_clean(package):
    with pytest.raises(package.AnalysisError, match=r"line 2: .*'Missing'"):
        package.check("\n__global__ void k(Missing *p) {}", nvrtc=True)
    with pytest.raises(TypeError, match="sequence"):
        package.check(CLEAN, options="-DX")


def test_manual_example(capsys):
    page = toolchain.ROOT / "docs/nvrtc.md"
    names = {}
    exec(manual.blocks(page, "python")[0], names)
    assert capsys.readouterr().out == manual.blocks(page, "text")[0]
    assert nvrtc.compile(names["report"].fixed).status == 0
