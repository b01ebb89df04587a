"""Holds the tool and nvcc to what a lit input says about itself.

    check.py INPUT SCRATCH [--nvcc=error|broken] [TOOL OPTIONS] [-- FLAGS]

A line that ends in `// expect: CHECK` must get that check's warning, and no other
line may get one. Optional parts follow in this order:

    (unsafe) or (no fix)    the default is a safe fix
    : TEXT                  the message contains TEXT

`// note: TEXT` asks for a note on its line. A copy of the input is then fixed. It
must match the FIXED lines under FileCheck, compile with nvcc, keep only the findings
that have no fix, and not change when it is fixed again. An input with a fix needs a
FIXED line, and one for each call of the runtime.

nvcc accepts the input itself, unless --nvcc=error. With --nvcc=broken it rejects
the fixed copy too, since some call has no fix. lit's `--param no_nvcc=1` only
lints, which computes the fixes and does not apply them.
"""

import argparse
import json
import os
import re
import shutil
import sys
from collections import Counter
from pathlib import Path

from support import toolchain
from support.process import nvcc, run, tl_atomic

EXPECT = re.compile(
    r"// expect: ([a-z-]+)(?: \((unsafe|no fix)\))?(?:: (.*?))?(?= //|$)"
)
NOTE = re.compile(r"// note: (.*?)(?= //|$)")


def marks(source, pattern):
    lines = source.read_text().splitlines()
    return [
        (number, *found)
        for number, line in enumerate(lines, 1)
        for found in (match.groups() for match in pattern.finditer(line))
    ]


def lint(source, options, flags):
    result = tl_atomic("--format=json", *options, source, "--", *flags, status=None)
    assert result.returncode in (0, 1), result.stdout + result.stderr
    findings = json.loads(result.stdout)["findings"]
    assert result.returncode == bool(findings)
    return findings


def key(finding):
    safety = finding["fix"]["safety"] if finding.get("fix") else "no fix"
    return finding["line"], finding["check"].removeprefix("tl-atomic-"), safety


def check_findings(source, findings):
    expected = marks(source, EXPECT)
    wanted = Counter((line, check, fix or "safe") for line, check, fix, _ in expected)
    got = Counter(map(key, findings))
    problems = [f"missing: {entry}" for entry in wanted - got]
    problems += [
        f"unexpected: {key(f)} {f['message']}"
        for f in findings
        if key(f) in got - wanted
    ]
    for line, _, _, text in expected:
        messages = [f["message"] for f in findings if f["line"] == line]
        if text and messages and not any(text in message for message in messages):
            problems.append(f"line {line}: no '{text}' in {messages}")
    notes = [note for finding in findings for note in finding["notes"]]
    for line, text in marks(source, NOTE):
        if not any(note["line"] == line and text in note["message"] for note in notes):
            problems.append(f"line {line}: no note '{text}'")
    if problems:
        sys.exit("\n".join(problems))


def main():
    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    parser = argparse.ArgumentParser()
    parser.add_argument("source", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--nvcc", choices=["ok", "error", "broken"], default="ok")
    parser.add_argument("--arch", default="sm_80")
    args, options = parser.parse_known_args(words[:split])
    options.append(f"--arch={args.arch}")
    flags = words[split + 1 :] or ["-std=c++17"]
    targets = [
        f"-gencode=arch=compute_{arch[3:]},code={arch}" for arch in args.arch.split(",")
    ]

    def compile_with_nvcc(source, accepted):
        result = nvcc(
            "-c", "-o", args.scratch / "out.o", *targets, *flags, source, status=None
        )
        assert (result.returncode == 0) == accepted, (
            f"nvcc on {source}:\n{result.stderr}"
        )

    shutil.rmtree(args.scratch, ignore_errors=True)
    args.scratch.mkdir(parents=True)
    (args.scratch / ".clang-tidy").write_text("Checks: '-*,tl-atomic-*'\n")
    copy = Path(shutil.copy(args.source, args.scratch))
    findings = lint(copy, options, flags)
    check_findings(copy, findings)
    if "TL_ATOMIC_TEST_NO_NVCC" in os.environ:
        return
    compile_with_nvcc(copy, args.nvcc == "ok")

    unfixable = Counter(
        check for _, check, fix in map(key, findings) if fix == "no fix"
    )
    if unfixable.total() == len(findings):
        return
    fix = ["--fix", "--unsafe-fixes", *options, copy, "--", *flags]
    tl_atomic(*fix, status=int(bool(unfixable)))
    fixed = copy.read_text()
    code = re.sub(r"^\s*// FIXED.*\n", "", fixed, flags=re.MULTILINE)
    if code == fixed:
        sys.exit("the input has a fix, and no FIXED line")
    run(
        toolchain.llvm_tool("FileCheck"),
        "--check-prefix=FIXED",
        "--implicit-check-not=tl_atomic::",
        args.source,
        input=re.sub(r" *// (expect|note):.*", "", code),
    )
    compile_with_nvcc(copy, args.nvcc != "broken")
    assert Counter(key(f)[1] for f in lint(copy, options, flags)) == unfixable
    tl_atomic(*fix, status=None)
    assert copy.read_text() == fixed, "a second run changed the file"


if __name__ == "__main__":
    main()
