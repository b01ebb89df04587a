"""Source files and helpers that the command's tests share."""

import json
from pathlib import Path

from support import toolchain
from support.process import run, tl_atomic

DTYPE = "tl-atomic-unsupported-dtype"
ARCH = "tl-atomic-unsupported-arch"

CLEAN = "__global__ void clean(int *p) {\n  atomicAdd(p, 1);\n}\n"
# The finding is at 2:3, and has a safe fix.
FAULTY = "__global__ void faulty(short *p) {\n  atomicAdd(p, 1);\n}\n"
FAULTY_HEADER = (
    "#pragma once\ninline __device__ void add(short *p) {\n  atomicAdd(p, 1);\n}\n"
)
NEEDS_SM90 = "__global__ void wide(float2 *p, float2 v) {\n  atomicAdd(p, v);\n}\n"
# It compiles, so its fix changes what working code does.
WRONG_SIGN = (
    "__global__ void least(int *p, int v) {\n"
    "  atomicMin((unsigned *)p, (unsigned)v);\n}\n"
)
NO_ATOMICS = "__global__ void plain(int *p) { *p = 1; }\n"
CRASH = CLEAN + "#pragma clang __debug crash\n"
HANG = CLEAN + (
    "constexpr int spin(int n) { return n ? spin(n - 1) + spin(n - 1) : 0; }\n"
    + "".join(f"static_assert(spin({60 + n}) == 0);\n" for n in range(200))
)


def write(files):
    """Creates files from a mapping of paths to text or bytes."""
    for name, text in files.items():
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())


def lint(*arguments, **options):
    """Runs the command for one target, so that tests share cached headers."""
    return tl_atomic("--arch=sm_80", *arguments, **options)


def report(*arguments, status=1, **options):
    result = tl_atomic("--format=json", *arguments, status=status, **options)
    return json.loads(result.stdout)


def places(*arguments, **options):
    """Each finding as 'file:line'."""
    found = report(*arguments, **options)["findings"]
    return [f"{each['file']}:{each['line']}" for each in found]


def entry(file, flags="-arch=sm_80", compiler=None):
    compiler = compiler or toolchain.nvcc()
    command = f"{compiler} {flags} -c {file} -o {file}.o"
    return {"directory": str(Path.cwd()), "file": file, "command": command}


def database(*entries):
    write({"build/compile_commands.json": json.dumps(entries)})


def exported(*arguments, **options):
    """The Clang commands that the arguments stand for, one for each pass."""
    tl_atomic("--export-compile-commands=exported", *arguments, **options)
    entries = json.loads(Path("exported/compile_commands.json").read_text())
    return [each["arguments"] for each in entries]


def values(commands, prefix):
    return [
        word.removeprefix(prefix)
        for command in commands
        for word in command
        if word.startswith(prefix)
    ]


def targets(*arguments, **options):
    return values(exported(*arguments, **options), "-DTL_ATOMIC_TARGET=")


def git(*arguments, **options):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    return run("git", *identity, *arguments, **options)


def commit_all():
    git("init", "-q")
    git("add", "-A")
    git("commit", "-qm", "state")
