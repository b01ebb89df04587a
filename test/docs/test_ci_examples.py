"""The CI examples are valid, and their gate fails until the faults are fixed."""

import json
import re
import sys

import pytest
import yaml

from support import sample, toolchain
from support.process import run, tl_atomic

EXAMPLES = toolchain.ROOT / "docs/examples"


@pytest.fixture
def project(tmp_path):
    """A user's checkout, after the job's step that installs tl-atomic."""
    (tmp_path / ".tl-atomic").symlink_to(toolchain.BUILD)
    return sample.cmake_project(tmp_path)


def load(name, schema):
    validate = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", schema]
    run(*validate, EXAMPLES / name)
    return yaml.safe_load((EXAMPLES / name).read_text())


def test_release_workflow():
    path = toolchain.ROOT / ".github/workflows/release.yml"
    steps = load(path, "github-workflows")["jobs"]["packages"]["steps"]
    named = re.findall(
        r"(?:tools|test)/[\w/.]+", " ".join(s.get("run", "") for s in steps)
    )
    assert named
    assert all((toolchain.ROOT / name).exists() for name in named)


def test_github_actions(project):
    workflow = load("github-actions.yml", "github-workflows")
    gate = ["sh", "-ec", workflow["jobs"]["tl-atomic"]["steps"][-1]["run"]]
    output = run(*gate, cwd=project, status=1).stdout
    assert output.count(" file=histogram.cu,line=") == len(sample.CHECKS), output
    tl_atomic("-p", "build", *sample.FIX, cwd=project)
    run(*gate, cwd=project)


def test_gitlab_ci(project):
    job = load("gitlab-ci.yml", "gitlab-ci")["tl-atomic"]
    gate = ["sh", "-ec", "\n".join(job["script"])]
    report = project / job["artifacts"]["reports"]["codequality"]
    run(*gate, cwd=project, status=1)
    issues = json.loads(report.read_text())
    assert {issue["check_name"] for issue in issues} == set(sample.CHECKS)
    assert {issue["location"]["path"] for issue in issues} == {"histogram.cu"}
    tl_atomic("-p", "build", *sample.FIX, cwd=project)
    run(*gate, cwd=project)
    assert json.loads(report.read_text()) == []
