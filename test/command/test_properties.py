"""Properties of the flag translator, the baseline reader and the PTX reader."""

import json
import shlex
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from samples import FAULTY, database, entry, exported, lint, report, values, write

from support.process import nvcc, tl_atomic


def examples(count):
    return settings(
        max_examples=count,
        deadline=None,
        derandomize=True,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


def spellings(names, value):
    """The ways in which nvcc takes an option with a value."""
    short, long = names
    forms = [[short, value], [long, value], [f"{long}={value}"]]
    forms.append([short + value] if len(short) == 2 else [f"{short}={value}"])
    return st.sampled_from(forms)


NOISE = st.sampled_from(
    [
        ["-O3"],
        ["--use_fast_math"],
        ["-lineinfo"],
        ["-Xptxas", "-DNOT_A_MACRO"],
        ["-Xlinker", "-Inot-a-folder"],
        ["-Xcudafe", "--diag_suppress=177"],
        ["--Werror", "all-warnings"],
        ["-Xcompiler", "-fPIC,-Wall,-fno-tree-vrp"],
        ["-MD", "-MT", "a.o", "-MF", "a.d"],
        ["--threads", "4"],
        ["-maxrregcount=64"],
    ]
)


@st.composite
def commands(draw, alphabet):
    """An nvcc command line, and the macros, folders and targets that it means."""
    texts = st.lists(st.text(alphabet, min_size=1, max_size=6), max_size=3)
    macros = [f"M{n}={text}" for n, text in enumerate(draw(texts))]
    folders = [f"d{n}{text}" for n, text in enumerate(draw(texts))]
    gpus = draw(st.sets(st.sampled_from(["75", "80", "90a", "100f"]), min_size=1))
    groups = [draw(spellings(("-D", "--define-macro"), each)) for each in macros]
    groups += [
        draw(
            spellings(("-gencode", "--generate-code"), f"arch=compute_{n},code=sm_{n}")
        )
        for n in sorted(gpus)
    ]
    groups = draw(
        st.permutations(groups + draw(st.lists(NOISE, max_size=4, unique_by=str)))
    )
    lists = [",".join(folders)] if folders and draw(st.booleans()) else folders
    groups += [draw(spellings(("-I", "--include-path"), each)) for each in lists]
    return groups, macros, folders, gpus


def as_entry(words):
    return {"directory": str(Path.cwd()), "file": "a.cu", "arguments": words}


@examples(150)
@given(commands("ab 1é\"'$=()"), st.sampled_from(["list", "line", "file"]), st.data())
def test_translation_keeps_the_meaning(command, form, data):
    groups, macros, folders, gpus = command
    cut = data.draw(st.integers(0, len(groups))) if form == "file" else len(groups)
    words = [word for group in groups[:cut] for word in group]
    if any('"' in folder for folder in folders):
        # To nvcc, a comma after a quote is no separator.
        return
    write({"a.cu": "", "rest.rsp": "\n".join(map(shlex.join, groups[cut:]))})
    words += ["--options-file", "rest.rsp"]
    if form == "line":
        database(entry("a.cu", shlex.join(words)))
    else:
        database(as_entry(["nvcc", *words, "-c", "a.cu"]))

    passes = exported("-p", "build")
    assert set(values(passes, "-DTL_ATOMIC_TARGET=sm_")) == gpus
    assert sorted("M" + each for each in values(passes[:1], "-DM")) == macros
    assert values(passes[:1], "-I") == [str(Path.cwd() / each) for each in folders]
    assert not values(passes, "-DNOT")


@examples(15)
@given(commands("ab1"))
def test_nvcc_reads_those_commands_in_the_same_way(command):
    groups, macros, folders, _ = command
    write({"a.cu": ""})
    steps = nvcc("-dryrun", *(word for group in groups for word in group), "-c", "a.cu")
    preprocess = next(line for line in steps.stderr.splitlines() if " -E " in line)
    words = shlex.split(preprocess.replace('-D "', '"-D'))
    assert sorted("M" + each for each in values([words], "-DM")) == macros
    assert ["d" + each for each in values([words], "-Id")] == folders


FRAGMENTS = st.lists(
    st.sampled_from(
        [
            *[
                "-D",
                "-I",
                "-x",
                "-arch",
                "-gencode",
                "arch=",
                "compute_",
                "80",
                "-Xcompiler",
                "-Xclang",
                "-optf",
            ],
            *[
                "-include",
                "-std",
                "-ccbin",
                "@",
                "self.rsp",
                "=",
                ",",
                '"',
                "'",
                "\\",
                "é",
                ".",
                "-",
            ],
            *"   ",
        ]
    ),
    max_size=12,
).map("".join)


@examples(200)
@given(FRAGMENTS)
def test_any_command_is_translated_or_refused(flags):
    write({"a.cu": "", "self.rsp": flags})
    database(entry("a.cu", flags))
    result = tl_atomic("-p", "build", "--export-compile-commands=out", status=None)
    assert result.returncode == 0 or (
        result.returncode == 2 and "compile_commands.json" in result.stderr
    )


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["version", "findings", "file", "check", "code", "count"]),
            inner,
        )
    ),
)
ENTRY = {"file": "b.cu", "check": "tl-atomic-cas-loop", "code": "x", "count": 1}
BASELINES = st.one_of(
    st.binary(max_size=40),
    JSON.map(json.dumps),
    st.dictionaries(st.sampled_from(list(ENTRY)), JSON, max_size=2).map(
        lambda change: json.dumps({"version": 1, "findings": [ENTRY | change]})
    ),
)


@examples(120)
@given(BASELINES)
def test_foreign_baseline_is_refused_or_hides_nothing(text):
    write({"a.cu": FAULTY, "base.json": text})
    result = lint("--baseline=base.json", "a.cu", status=None)
    assert result.returncode == 1 or (
        result.returncode == 2 and "'base.json'" in result.stderr
    )


COMMENTS = st.lists(
    st.binary(max_size=6).map(lambda text: bytes(set(text) - set(b"\0\r\n*"))),
    min_size=1,
    max_size=5,
)


@examples(30)
@given(COMMENTS, st.data())
def test_baseline_accepts_its_findings_in_any_order_and_no_more(comments, data):
    def source(lines):
        calls = b"".join(b"  atomicAdd(p, 1); /* %s */\n" % line for line in lines)
        write({"a.cu": b"__global__ void k(short *p) {\n%s}\n" % calls})

    source(comments)
    lint("--write-baseline=base.json", "a.cu")
    source(data.draw(st.permutations(comments + comments[:1])))
    summary = report("--arch=80", "--baseline=base.json", "a.cu")["summary"]
    assert (summary["findings"], summary["baselined"]) == (1, len(comments))


def findings_by_statement(statements):
    """The checks that fire on each statement, given as its string literals."""
    write(
        {
            "a.cu": "".join(
                f"__global__ void k{n}(int *p, int v) {{ asm volatile("
                f'{" ".join(map(json.dumps, pieces))} :: "l"(p), "r"(v)); }}\n'
                for n, pieces in enumerate(statements)
            )
        }
    )
    result = report("--arch=80", "a.cu", status=None)
    assert not any("crashed" in each["message"] for each in result["errors"])
    return [
        sorted(each["check"] for each in result["findings"] if each["line"] == line)
        for line in range(1, len(statements) + 1)
    ]


@st.composite
def reductions(draw):
    """One instruction on an int, plainly and as people dress it."""
    operation = draw(st.sampled_from(["add", "min", "max"]))
    kind = draw(st.sampled_from(["s32", "u32"]))
    optional = [each for each in ("relaxed", "gpu", "global") if draw(st.booleans())]
    plain = f"red.{'.'.join([*optional, operation, kind])} [%0], %1;"
    space = draw(st.sampled_from([" ", "\t", "\n  "]))
    before, after = draw(
        st.sampled_from(
            [
                ("", ""),
                ("{\n\t", "\n}"),
                ("{ .reg .pred q; setp.ne.s32 q, %1, 0; @q ", " }"),
                ("// red.max.u32 [%0], %1;\n", ""),
                ("/* red.min.u32 [%0], %1; */ ", ""),
                ("fence.sc.gpu;", "\n"),
            ]
        )
    )
    shuffled = draw(st.permutations([*optional, operation]))
    text = f"{before}red.{'.'.join([*shuffled, kind])}{space}[%0],{space}%1;{after}"
    cut = draw(st.integers(0, len(text)))
    wrong = operation != "add" and kind == "u32"
    return [plain], [text[:cut], text[cut:]], wrong


@examples(10)
@given(st.lists(reductions(), min_size=30, max_size=30))
def test_ptx_is_read_the_same_however_it_is_written(cases):
    expected = [["tl-atomic-minmax-sign"] if wrong else [] for *_, wrong in cases]
    assert findings_by_statement([plain for plain, *_ in cases]) == expected
    assert findings_by_statement([dressed for _, dressed, _ in cases]) == expected


PTX_FRAGMENTS = st.lists(
    st.sampled_from(
        [
            *[
                "red",
                "atom",
                "cp.reduce.async.bulk",
                ".tensor",
                ".add",
                ".max",
                ".cas",
                ".v4",
                ".v99",
                ".f16x2",
            ],
            *[
                ".u32",
                ".b128",
                ".shared::cta",
                ".acquire",
                "[",
                "]",
                "{",
                "}",
                "%0",
                "%1",
                ",",
                ";",
                "+",
                "99999999999",
            ],
            *["@", "//", "/*", ".", "::"],
            *" \n",
        ]
    ),
    max_size=14,
).map("".join)


@examples(10)
@given(st.lists(PTX_FRAGMENTS, min_size=60, max_size=60))
def test_any_ptx_leaves_the_rest_of_the_file_analysed(texts):
    known = "red.max.u32 [%0], %1;"
    found = findings_by_statement([[text] for text in [*texts, known]])
    assert found[-1] == ["tl-atomic-minmax-sign"]
