"""A file format, a platform and a recipe each take one new file and one line, as the manual says."""

import shutil
import subprocess
import sys
from pathlib import Path

import stance_core

FORMAT = """
from stance_core.ingest.grid import grid_table

def recognises(file):
    return file.start.startswith("ARROWS")

def tables(file, kind, hints):
    rows = lambda broken: (line.strip().split(" -> ") for line in file.lines())
    return [lambda: grid_table(file.name, "arrows", rows, kind, hints)]
"""
PLATFORM = """
from stance_core.ingest.formats.platforms.platform import Platform

PLATFORMS = (Platform("Toots", lambda toot: [{"text": toot["toot"]}], lambda record: "toot" in record),)
"""
RECIPE = """
from dataclasses import dataclass
import numpy as np
from stance_core.models.channel import Channel, Learned
from stance_core.models.recipes import Recipe

@dataclass(frozen=True)
class Shouting(Channel):
    def predict(self, posts, features):
        return np.where(posts["text"].str.isupper().to_numpy()[:, None], [0.1, 0.9], [0.9, 0.1])

@dataclass(frozen=True)
class Shouts(Recipe):
    def learn(self, channel, task, features):
        return Learned(Shouting(), Shouting().predict(task.labelled, features))
"""
# The package that gets a module, the module, its text, and the start of the list with its new line.
ADDITIONS = (
    ("ingest/formats", "arrows", FORMAT, "FORMATS = (", '"arrows",'),
    ("ingest/formats/platforms", "toots", PLATFORM, "MODULES = (", '"toots",'),
    (
        "models/recipes",
        "shouts",
        RECIPE,
        "RECIPES = {",
        '"shouts": ("shouts.Shouts", "Capitals are against."),',
    ),
)
STUDY = """
from stance_core import Workspace
study = Workspace("study")
print(*(report.format for report in study.import_posts("posts.txt", "posts.json", target="t")))
card = study.services.predictions.train_and_predict("t", recipe="shouts")
print(card["quality"]["macro_f1"], study.counts("t")["scored"])
print(study.results(study.experiment(shots=10, seeds=1, recipes="shouts")).scores["macro_f1"][0])
"""


def test_one_file_and_one_line_are_enough(tmp_path):
    copy = shutil.copytree(Path(stance_core.__file__).parent, tmp_path / "stance_core")
    for package, module, text, opening, line in ADDITIONS:
        (copy / package / f"{module}.py").write_text(text)
        listing = copy / package / "__init__.py"
        listing.write_text(listing.read_text().replace(opening, f"{opening}\n{line}"))
    rows = "".join(f"fine {n} -> favor\nNEVER {n} -> against\n" for n in range(30))
    (tmp_path / "posts.txt").write_text(f"ARROWS\ntext -> stance\n{rows}")
    (tmp_path / "posts.json").write_text('[{"toot": "NO"}]')

    said = subprocess.check_output([sys.executable, "-c", STUDY], cwd=tmp_path, text=True)
    assert said.splitlines() == ["arrows Toots", "1.0 61", "1.0"]
