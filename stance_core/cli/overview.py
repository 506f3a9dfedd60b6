"""The list of commands in `stance --help`."""

from typing import Any

from typer.core import TyperGroup

# In the order of a study. Each summary fits one line of an 80-column terminal.
SUMMARIES = {
    "app": "Open the app in a browser.",
    "demo": "Load and score the synthetic New York study.",
    "import": "Add posts, edges, labels, predictions and more.",
    "imports": "List what has been imported.",
    "time-zone": "Show or change the zone in which days are cut.",
    "target": "List, create, change and remove targets.",
    "agreement": "Show how far a target's coders agree.",
    "annotate": "Have an LLM label a target's posts.",
    "annotators": "Measure machine labels against people's.",
    "train": "Train a target's model, with labels or none.",
    "predict": "Score the posts that are not scored yet.",
    "evaluate": "Measure a model on a held-out labelled file.",
    "distill": "Let a model learn from unlabelled posts too.",
    "experiment": "Compare recipes across targets, shots and seeds.",
    "experiments": "List the stored experiments.",
    "results": "Show an experiment's scores.",
    "findings": "Say in plain sentences what opinion is and did.",
    "timeline": "Show daily opinion, with its 90% interval.",
    "compare": "Compare two periods, or two groups.",
    "trend": "Fit a line to opinion over some dates.",
    "events": "Compare opinion before and after each event.",
    "communities": "List the communities among the authors.",
    "report": "Write figures and methods to one HTML file.",
    "watch": "Import and score files as they arrive in a folder.",
    "export": "Write posts, labels, the graph or a study.",
    "backup": "Write the whole workspace to one file.",
    "restore": "Make a workspace from a backup.",
    "remove": "Erase an import or an author.",
    "readmit": "Let an erased author into later imports.",
    "delete-experiment": "Delete an experiment and its runs.",
}


class Overview(TyperGroup):
    """A command that `SUMMARIES` lacks comes last, with the start of its docstring."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        listed = {name: self.commands[name] for name in SUMMARIES if name in self.commands}
        for name, command in listed.items():
            command.short_help = SUMMARIES[name]
        self.commands = {**listed, **self.commands}
