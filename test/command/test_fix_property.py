"""Plain --fix harms no project of a seeded random kind."""

import random
import re
from pathlib import Path

import pytest
from samples import database, entry, write

from support.process import nvcc, run, tl_atomic

GOOD = ["int", "unsigned", "float", "unsigned long long"]
FAULTY = ["short", "long", "unsigned long"]
# What a shared header may hold. Each is used as NAME(p, v).
HELPERS = [
    "template <class T, class V> __device__ void NAME(T *p, V v) {\n"
    "  atomicAdd(/*NOTE*/ p, v); // NOTE\n}\n",
    "template <class T, class V> __device__ T NAME(T *p, V v) {\n"
    "  return atomicExch(p, /*NOTE*/ v);\n}\n",
    "#define NAME(p, v) atomicAdd(p, /*NOTE*/ v)\n",
    "#define NAME(p, v) do { atomicAdd_block(p, v); __threadfence(); } while (0)\n",
    "template <class T, class V> HD void NAME(T *p, V v) {\n#ifdef __CUDA_ARCH__\n"
    "  atomicAdd(p, v); // NOTE\n#else\n  *p += v;\n#endif\n}\n",
]
PROLOGUE = """#pragma once
#ifdef __CUDACC__
#define HD __host__ __device__
#else
#define HD
#endif
#define NE(a, b) ((a) != (b))
"""
OWN = "".join(
    f"static __device__ char {name}(char *p, char v) {{ return *p = 77; }}\n"
    for name in ("atomicAdd", "atomicExch", "atomicAdd_block")
)
LOOP = """__global__ void faulty_loop(float *p) {
  float old = *p, seen;
  do {
    seen = old;
    old = __int_as_float(
        atomicCAS((int *)p, __float_as_int(seen), __float_as_int(seen * 2)));
  } while (NE(/*NOTE*/ old, seen));
}
"""


def header(draw, names):
    parts = [PROLOGUE]
    for name in names:
        text = draw.choice(HELPERS).replace("NAME", name)
        is_for_both = "HD" in text or "#define" in text
        parts.append(text if is_for_both else f"#ifdef __CUDACC__\n{text}#endif\n")
    return "".join(parts)


def unit(draw, names, cells):
    parts = [OWN * ("char" in cells), '#include "shared.h"\n']
    for number, name in enumerate(draw.sample(names, 2)):
        cell = draw.choice(cells)
        value = draw.choice(["1", "p[1]", "0.9f" if cell == "int" else "2"])
        parts.append(
            f"__global__ void k{number}({cell} *p) {{ {name}(p, {value}); }}\n"
        )
    parts.append("__global__ void differs(int *p) { *p = NE(p[1], p[2]); }\n")
    return "".join(parts)


def project(draw):
    """Writes it, and returns its CUDA commands and those of them that compile."""
    names = ["first", "second", "third", "fourth"]
    files = {
        "shared.h": header(draw, names),
        "host.cpp": '#include "shared.h"\n',
        "faulty.cu": unit(draw, names, FAULTY + GOOD[:1])
        + LOOP * draw.randrange(2)
        + "__global__ void alone(short *p) { atomicMax(/*NOTE*/ p, 1); }\n",
        "good.cu": unit(draw, names, GOOD + ["char"] * draw.choice([0, 4])),
        "both.cu": unit(draw, names, ["CELL"]),
    }
    notes = iter(range(100))
    for name, text in files.items():
        write({name: re.sub("NOTE", lambda _: f"note {next(notes)}", text)})
    sound = [("good.cu",), ("both.cu", f"-DCELL={draw.choice(GOOD[:2])}")]
    commands = [*sound, ("faulty.cu",), ("both.cu", f"-DCELL={draw.choice(FAULTY)}")]
    database(
        entry("host.cpp", "", "g++"),
        *(entry(file, " ".join(["-arch=sm_80", *flags])) for file, *flags in commands),
    )
    return commands, sound


def kernels(command):
    text = nvcc("-arch=sm_80", "-ptx", "-o", "-", *command).stdout
    return re.findall(r"^\.visible \.entry.*?^}", text, re.MULTILINE | re.DOTALL)


def sources():
    return {path.name: path.read_text() for path in Path().glob("*.*")}


@pytest.mark.parametrize("seed", range(6))
def test_fix_harms_nothing(seed):
    commands, sound = project(random.Random(seed))
    original = sources()
    before = [kernels(each) for each in sound]

    result = tl_atomic("-p", "build", "--fix", status=None)
    assert result.returncode in (0, 1), result.stderr
    assert "not fixing" not in result.stderr
    fixed = sources()
    assert fixed != original
    assert [kernels(each) for each in sound] == before
    run("g++", "-fsyntax-only", "host.cpp")
    if "unsupported-dtype" not in result.stdout:
        assert all(kernels(each) for each in commands[len(sound) :])
    for name, text in original.items():
        assert re.findall(r"note \d+", fixed[name]) == re.findall(r"note \d+", text)
    tl_atomic("-p", "build", "--fix", status=result.returncode)
    assert sources() == fixed
