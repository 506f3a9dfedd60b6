"""Label Studio's JSON export: tasks, each with its `data` and what its annotators chose."""

from stance_core.ingest.columns import POSTS, find
from stance_core.ingest.formats.platforms.platform import Item, Platform, Record, dig, flatten


def matches(record: Record) -> bool:
    return isinstance(record.get("data"), dict) and bool({"annotations", "completions"} & record.keys())


def rows(task: Record) -> list[Item]:
    """A row for each annotation. A model's `predictions` are no labels, and a task's own times no post's."""
    row = {"id": task.get("id")} | flatten(task["data"])
    annotations = task.get("annotations") or task.get("completions") or ()
    done = [annotation for annotation in annotations if not annotation.get("was_cancelled")]
    return [row | _answers(annotation) for annotation in done] or [row]


def _answers(annotation: Record) -> Record:
    """Each choice under the name of its question. An only question is taken to ask for the stance."""
    results = annotation.get("result") or ()
    answers = {
        result.get("from_name", "stance"): ", ".join(choices)
        for result in results
        if (choices := dig(result, "value", "choices"))
    }
    if len(answers) == 1 and not find(answers, POSTS.roles["stance"]):
        answers = {"stance": next(iter(answers.values()))}
    coder = annotation.get("completed_by")
    return answers | {"annotator": dig(coder, "id") or coder, "labelled_at": annotation.get("created_at")}


PLATFORMS = (Platform("Label Studio", rows, matches, is_plain_text=False),)
