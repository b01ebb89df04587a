"""What one process leaves in TileLang's disk caches, as the next one finds it."""

import json
import linecache
import re
import sys
from pathlib import Path

import pytest
import releases

from support import process

USER = Path(__file__).with_name("cache_user.py")
# In 0.1.11, @tilelang.jit has a disk cache of its own.
ALWAYS = (releases.OLDEST, "0.1.11", releases.NEWEST)
WITH_LINE_DIRECTIVES = ("0.1.14", "0.1.15", "0.1.16")


@pytest.mark.parametrize(
    ("release", "also_warns"),
    [
        *((release, False) for release in ALWAYS),
        *(releases.long(release, True) for release in releases.SUPPORTED),
    ],
)
def test_each_mode_gets_its_own_kernel(release, also_warns, tmp_path):
    env = releases.environment(release, tmp_path)

    def run(outcomes):
        output = process.run(sys.executable, USER, *outcomes, env=env).stdout
        seen = json.loads(output.splitlines()[-1])
        assert {step: seen[step]["outcome"] for step in seen} == outcomes
        return seen

    served = {"fix:jit": "fixed", "plain:jit": "as written"}
    if also_warns:
        served["warn:jit"] = "as written"
    first = run(served)
    second = run(
        {
            "error:jit": "refused",
            "error:compile": "refused",
            **dict(reversed(served.items())),
            "plain:compile": "as written",
            "fix:compile": "fixed",
        }
    )

    # The caches still do their job.
    for step in first:
        assert first[step]["compiled"]
        assert not second[step]["compiled"], step
    assert not second["fix:jit"]["analysed"]

    error = second["error:jit"]["error"]
    file, line, text = re.fullmatch(r"(.*?):(\d+): (.*)", error, re.DOTALL).groups()
    assert file == str(USER)
    assert "kernel 'main_kernel', buffer 'totals' (int32): " in text
    if release in WITH_LINE_DIRECTIVES:
        assert "T.atomic_add(" in linecache.getline(file, int(line))
    else:
        assert linecache.getline(file, int(line)).startswith("def ordered_add(")
        assert text.startswith("function 'ordered_add', ")
    for step, seen in [*first.items(), *second.items()]:
        expected = [[file, int(line), text]] if step == "warn:jit" else []
        assert seen["warnings"] == expected, step


@pytest.mark.long
def test_release_that_is_too_old_is_refused(tmp_path):
    script = "import tl_atomic; tl_atomic.tilelang.enable()"
    env = releases.environment(releases.TOO_OLD, tmp_path)
    error = process.run(sys.executable, "-c", script, env=env, status=1).stderr
    assert f"0.1.7 or later, and this is {releases.TOO_OLD}; run: pip " in error
