import re

import pytest
from mypy import api


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_snippets_run_and_are_well_typed(page, root, samples, monkeypatch):
    program = "".join(re.findall(r"^```python\n(.*?)^```", (root / page).read_text(), re.MULTILINE | re.DOTALL))
    assert "import meshkiln" in program
    monkeypatch.chdir(samples.parent)
    exec(compile(program, page, "exec"), {})
    report, _, status = api.run(["--strict", "--cache-dir", str(root / "build/python-mypy"), "-c", program])
    assert status == 0, report
