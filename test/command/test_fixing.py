"""--fix and --diff lose nothing."""

import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from samples import (
    FAULTY,
    FAULTY_HEADER,
    NEEDS_SM90,
    WRONG_SIGN,
    commit_all,
    database,
    entry,
    git,
    lint,
    write,
)

from support import toolchain
from support.process import nvcc, tl_atomic

INCLUDE = b"#include <tl_atomic/atomic.cuh>"
NESTED = (
    "__global__ void nested(short *p, long *q) {\n"
    "  atomicAdd(q, atomicAdd(p, atomicAdd(p, 1)));\n}\n"
)


def compiles(*files, arch="sm_80"):
    nvcc("-ptx", f"-arch={arch}", *files)


def without_include(text):
    return b"".join(
        line for line in text.splitlines(True) if line.strip() not in (INCLUDE, b"")
    )


def test_fix_reaches_a_fixed_point():
    write({"a.cu": NESTED})
    assert "0 findings in 1 file; 3 fixed" in lint("--fix", "a.cu").stderr
    fixed = Path("a.cu").read_bytes()
    assert fixed.count(INCLUDE) == 1
    compiles("a.cu")
    before = Path("a.cu").stat()
    lint("--fix", "--unsafe-fixes", "a.cu")
    assert Path("a.cu").stat().st_mtime_ns == before.st_mtime_ns


def test_unsafe_fixes_need_the_option():
    write({"a.cu": FAULTY + WRONG_SIGN})
    result = lint("--fix", "a.cu", status=1)
    lines = Path("a.cu").read_text().splitlines()
    (left,) = [number for number, line in enumerate(lines, 1) if "atomicMin" in line]
    assert result.stdout.startswith(f"a.cu:{left}:")
    assert "1 more with --unsafe-fixes; 1 fixed" in result.stderr
    lint("--fix", "--unsafe-fixes", "a.cu")
    compiles("a.cu")


def test_edits_of_all_files_and_targets_are_merged():
    per_target = f"#if __CUDA_ARCH__ >= 900\n{FAULTY}#else\n{NEEDS_SM90}#endif\n"
    write({"h.cuh": FAULTY_HEADER, "b.cu": '#include "link/../h.cuh"\n', "link/x": ""})
    write({"a.cu": '#include "h.cuh"\n' + per_target})
    assert "3 fixed" in lint("--arch=90", "--fix", "a.cu", "b.cu").stderr
    header = Path("h.cuh").read_bytes()
    assert (header.count(INCLUDE), header.count(b"store_add")) == (1, 1)
    compiles("a.cu", "b.cu")
    compiles("a.cu", arch="sm_90")


FORMS = {
    "crlf": FAULTY.replace("\n", "\r\n").encode(),
    "bom": b"\xef\xbb\xbf" + FAULTY.encode(),
    "latin-1": b"// caf\xe9\n" + FAULTY.replace("  ", "\t/* \xe9 */").encode("latin-1"),
    "no-final-newline": FAULTY.strip().encode(),
    "one-line": FAULTY.replace("\n", " ").encode(),
    "far-apart": (NESTED + "// filler\n" * 9 + FAULTY + "// filler\n" * 9).encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_fix_keeps_the_bytes_and_diff_equals_fix(form):
    name = Path('src/é "a" b.cu')
    old = FORMS[form]
    write({name: old})
    commit_all()
    patch = subprocess.run(
        [toolchain.COMMAND, "--arch=80", "--diff", "."], cwd="src", capture_output=True
    )
    assert (patch.returncode, name.read_bytes()) == (1, old)
    Path("patch").write_bytes(patch.stdout)
    git("apply", "patch")
    patched = name.read_bytes()

    write({name: old})
    lint("--fix", name)
    new = name.read_bytes()
    assert new == patched
    assert new.startswith(b"\xef\xbb\xbf") == (form == "bom")
    assert new.count(b"\r\n") == (new.count(b"\n") if form == "crlf" else 0)
    restored = new.replace(b"tl_atomic::store_add", b"atomicAdd")
    restored = restored.replace(b"tl_atomic::fetch_add", b"atomicAdd")
    assert without_include(restored.removeprefix(b"\xef\xbb\xbf")) == old.removeprefix(
        b"\xef\xbb\xbf"
    )
    assert lint("--diff", name).stdout == ""
    write({"copy.cu": new})
    compiles("copy.cu")


def test_fix_keeps_links_and_permissions():
    write({"real/a.cu": FAULTY})
    Path("real/a.cu").chmod(0o751)
    Path("link.cu").symlink_to("real/a.cu")
    lint("--fix", "link.cu", "real/a.cu")
    assert Path("link.cu").is_symlink()
    assert Path("real/a.cu").read_bytes().count(INCLUDE) == 1
    assert Path("real/a.cu").stat().st_mode & 0o777 == 0o751
    assert [each.name for each in Path("real").iterdir()] == ["a.cu"]


def test_fix_that_adds_an_error_is_not_written():
    clash = FAULTY + "int tl_atomic;\n"
    write({"clash.cu": clash, "fine.cu": FAULTY})
    result = lint("--fix", ".", status=1)
    assert "clash.cu': the result has a new error" in result.stderr
    assert result.stdout.startswith("clash.cu:2:3: warning")
    assert Path("clash.cu").read_text() == clash
    assert INCLUDE in Path("fine.cu").read_bytes()


def test_header_fix_must_suit_includers_that_were_not_named():
    write({"h.cuh": FAULTY_HEADER, "a.cu": '#include "h.cuh"\n'})
    write({"b.cu": '#include "h.cuh"\nint tl_atomic;\n'})
    database(entry("a.cu"), entry("b.cu"))
    result = tl_atomic("-p", "build", "--fix", "a.cu", status=1)
    assert "h.cuh': the result has a new error" in result.stderr
    assert Path("h.cuh").read_text() == FAULTY_HEADER


def test_unrelated_error_does_not_block_a_fix_but_a_missing_include_does():
    cut_short = FAULTY + '#include "gone.h"\n'
    write({"a.cu": FAULTY + "int n = undeclared;\n", "b.cu": cut_short})
    lint("--fix", ".", status=2)
    assert INCLUDE in Path("a.cu").read_bytes()
    assert Path("b.cu").read_text() == cut_short


def test_file_that_changes_meanwhile_is_kept():
    write({"a.cu": FAULTY})
    command = [toolchain.COMMAND, "--arch=80", "--no-cache", "--fix", "a.cu"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        # Once there is a worker, the file has been read.
        while subprocess.run(["pgrep", "-P", str(process.pid)]).returncode:
            assert process.poll() is None
            time.sleep(0.01)
        write({"a.cu": FAULTY + "// Typed meanwhile.\n"})
        assert "it changed during the run" in process.stderr.read()
    assert process.returncode == 2
    assert Path("a.cu").read_text() == FAULTY + "// Typed meanwhile.\n"


def test_kill_in_the_middle_of_a_write_leaves_each_file_old_or_new():
    large = FAULTY + "// filler\n" * 1000
    write({"a.cu": FAULTY, "b.cu": large})
    lint("--diff", ".", status=1)
    # Writing past this size raises SIGXFSZ.
    lint(
        "--fix",
        ".",
        status=-signal.SIGXFSZ,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert Path("b.cu").read_text() == large
    assert INCLUDE in Path("a.cu").read_bytes()
    lint("a.cu")


@pytest.mark.parametrize("place", ["named", "default", "copied"])
def test_tilelang_cache_is_never_written(place):
    folder = Path(".tilelang/cache" if place == "default" else "kernels")
    write({folder / "hash/device_kernel.cu": FAULTY})
    write({folder / "hash/host_kernel.cu": "TVM's launcher, with an atomic"})
    if place == "copied":
        write({folder / "hash/params.pkl": ""})
    environment = {"TILELANG_CACHE_DIR": folder if place == "named" else None}
    result = lint("--fix", folder, status=1, env=environment)
    assert "TileLang's cache" in result.stderr
    assert (folder / "hash/device_kernel.cu").read_text() == FAULTY
    assert not list(folder.glob("hash/.*"))
