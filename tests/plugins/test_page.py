"""Every example in docs/plugins.md."""

import re
import shutil
from pathlib import Path

from earwitness.demo import PIANO

ROOT = Path(__file__).resolve().parents[2]


def examples(language):
    return re.findall(
        rf"(?ms)^```{language}\n(.*?)^```", (ROOT / "docs/plugins.md").read_text("utf-8")
    )


def test_the_commands_print_what_the_page_shows(run):
    shutil.copy(PIANO, "piece.ogg")
    Path("violin.toml").write_text(examples("toml")[0])
    for line in examples("sh")[0].replace("demos/plugin.py", "compass.py").splitlines():
        status, out, err = run(line.removeprefix("earwitness "))
        assert (status, err) == (0, "")
    assert " ".join(examples("text")[0].split()) in " ".join(out.split())
    assert examples("python")[0] in Path("compass.py").read_text()


def test_the_python_examples_run(run, capfd):
    shutil.copy(PIANO, "piece.ogg")
    exec("\n".join(examples("python")), {"__name__": "__main__"})
    assert re.search(r"(?s)Weights\(prior=.*log_seconds.*length", capfd.readouterr().out)
