""".clang-tidy, --checks and NOLINT."""

import pytest
from samples import (
    ARCH,
    DTYPE,
    FAULTY,
    FAULTY_HEADER,
    WRONG_SIGN,
    lint,
    places,
    report,
    write,
)

from support import manual, toolchain

SIGN = "tl-atomic-minmax-sign"
LOCAL = "tl-atomic-address-space"
TWO_FAULTS = WRONG_SIGN + "__global__ void local() { int n = 0; atomicAdd(&n, 1); }\n"


def checks(*arguments):
    found = report("--arch=80", *arguments, status=None)
    assert found["errors"] == []
    return [each["check"] for each in found["findings"]]


@pytest.mark.parametrize(
    ("configured", "option", "expected"),
    [
        ("", None, [SIGN, LOCAL]),
        ("-*,bugprone-*", None, [SIGN, LOCAL]),
        (f"-*,bugprone-*,-{SIGN}", None, [LOCAL]),
        (f"-*,{SIGN}", None, [SIGN]),
        (f"-*,{SIGN}", "tl-atomic-*", [SIGN, LOCAL]),
        ("", f"-*,{LOCAL}", [LOCAL]),
        ("", "minmax-sign", [SIGN]),
        ("", "-minmax-*", [LOCAL]),
        ("", ARCH, []),
    ],
)
def test_choice_of_checks(configured, option, expected):
    write({"a.cu": TWO_FAULTS, ".clang-tidy": f"Checks: '{configured}'\n"})
    assert checks("a.cu", *([f"--checks={option}"] if option else [])) == expected


def test_the_manuals_configuration():
    (example,) = manual.blocks(toolchain.ROOT / "docs/command.md", "yaml")
    write({"a.cu": TWO_FAULTS, ".clang-tidy": example})
    assert checks("a.cu") == [SIGN, LOCAL]


def test_folders_inherit_only_on_request():
    write(
        {
            ".clang-tidy": f"Checks: '-{SIGN}'\n",
            "own/.clang-tidy": "Checks: ''\n",
            "heir/.clang-tidy": "InheritParentConfig: true\n",
            "off/.clang-tidy": "Checks: '-tl-atomic-*'\n",
            **{f"{name}/a.cu": WRONG_SIGN for name in ("own", "heir", "off")},
        }
    )
    assert places("--arch=80", ".") == ["own/a.cu:2"]
    assert "turns off every check" in lint("off", status=2).stderr


def test_extra_arguments_and_header_filters():
    write({"a.cu": '#ifdef ON\n#include "h.cuh"\n#endif\n', "h.cuh": WRONG_SIGN})
    write({".clang-tidy": "ExtraArgs: [-DON]\n"})
    assert places("--arch=80", "a.cu") == ["h.cuh:2"]
    write({".clang-tidy": "ExtraArgs: [-DON]\nExcludeHeaderFilterRegex: 'h\\.cuh'\n"})
    lint("a.cu")


@pytest.mark.parametrize(
    "text",
    [
        FAULTY.replace(";", "; // NOLINT"),
        FAULTY.replace("{", f"{{ // NOLINTNEXTLINE({DTYPE})"),
        f"// NOLINTBEGIN(tl-atomic-*)\n{FAULTY}// NOLINTEND(tl-atomic-*)\n",
    ],
)
def test_nolint_silences_the_finding_its_error_and_its_fix(text, tmp_path):
    write({"a.cu": text})
    assert lint("--fix", "a.cu").stdout == ""
    assert (tmp_path / "a.cu").read_text() == text


def test_configuration_of_an_older_clang_tidy_is_read():
    text = "Checks: '-*,tl-atomic-cas-loop'\nAnalyzeTemporaryDtors: false\n"
    write({"a.cu": WRONG_SIGN, ".clang-tidy": text})
    assert checks("a.cu") == []


def test_nolint_for_another_check_silences_nothing():
    write({"a.cuh": FAULTY_HEADER.replace(";", f"; // NOLINT({SIGN})")})
    assert checks("a.cuh") == [DTYPE]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Checks: [unclosed\n", "is corrupt"),
        ("Cheks: '*'\n", "unknown key 'Cheks'"),
        ("HeaderFilterRegex: '('\n", "is corrupt"),
        ("Checks: tl-atomic-cas-lop\n", "unknown check 'tl-atomic-cas-lop'"),
    ],
)
def test_corrupt_configuration_is_named(text, cause):
    write({"a.cu": FAULTY, ".clang-tidy": text})
    message = lint("a.cu", status=2).stderr
    assert ".clang-tidy'" in message
    assert cause in message


def test_invalid_option_value_is_an_error():
    option = "tl-atomic-tma-dtype.AllowFloat64"
    write({"a.cu": FAULTY, ".clang-tidy": f"CheckOptions:\n  {option}: maybe\n"})
    assert option in lint("a.cu", status=2).stderr


def test_configuration_from_a_windows_editor():
    write(
        {"a.cu": TWO_FAULTS, ".clang-tidy": f"\ufeffChecks: >\r\n  -*,\r\n  {SIGN}\r\n"}
    )
    assert checks("a.cu") == [SIGN]
