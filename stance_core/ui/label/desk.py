"""One post at a time.

Every button belongs to one showing of one post. A key pressed before the next post is on the screen reaches
a button that is spent, and does nothing.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from secrets import token_hex

import streamlit as st

from stance_core.opinion.sample import FEWEST_LABELS
from stance_core.ui.failures import friendly_errors, in_words
from stance_core.ui.label.guidelines import edit_guidelines
from stance_core.ui.label.model import model_status
from stance_core.ui.links import go_to, next_step
from stance_core.ui.text import marked
from stance_core.vocabulary import Question, Target
from stance_core.workspace import Workspace

_ASKING = {"useful": "Most useful", "random": "Random only", "second": "Second opinion"}
_ASKING_HELP = """
- **Most useful**: posts that teach the model most, and one in four at random.
- **Random only**: the quickest way to an interval on the timeline.
- **Second opinion**: posts that other coders have labelled. You do not see their answers.
"""
KEYS = {"favor": "F", "against": "A", "none": "N"}

# A key that is held down repeats, and would label each post the moment it appears.
_IGNORE_HELD_KEYS = """<script>
window.ignoreHeldKeys ??= event => {
    if (event.repeat && /^[fansu]$/i.test(event.key) && !event.target.matches("input, textarea"))
        event.stopImmediatePropagation();
};
window.addEventListener("keydown", window.ignoreHeldKeys, true);
</script>"""


@dataclass
class Desk:
    """What one browser tab has on the screen. The question stays put when a refit reorders the queue."""

    workspace: Workspace
    target: Target
    coder: str
    asking: str
    question: Question | None = None
    showing: str = field(default_factory=lambda: token_hex(8))
    note: str = ""
    failure: str = ""

    def answer(self, stance: str) -> None:
        assert self.question
        self.workspace.answer(self.target.name, self.question, stance, self.coder)
        self.question, self.note = None, f"Saved as {marked(stance)}."

    def skip(self) -> None:
        assert self.question
        self.workspace.skip(self.target.name, self.question, self.coder)
        self.question, self.note = None, "Skipped."

    def undo(self) -> None:
        taken = self.workspace.undo(self.target.name, self.coder)
        self.question, self.note = taken or self.question, "Taken back." if taken else "Nothing to undo."

    def restore_skipped(self) -> None:
        self.workspace.services.labels.restore_skipped(self.target.name, self.coder)
        self.note = "The skipped posts will be asked again."

    def button(self, label: str, key: str | None, action: Callable[..., None], *arguments: str) -> None:
        def press(showing: str) -> None:
            if showing != self.showing:
                return
            self.showing, self.failure = token_hex(8), ""
            try:
                action(*arguments)
            except Exception as error:
                self.question, self.note, self.failure = None, "", f"Not saved. {in_words(error)}"

        name = f"stance-{label.lower()} {self.showing}"
        st.button(label, name, on_click=press, args=[self.showing], shortcut=key)


def label_posts(workspace: Workspace, target: Target, coder: str) -> None:
    main, side = st.columns([2, 1], gap="medium")
    with main.container(horizontal=True, vertical_alignment="bottom"):
        asking = st.segmented_control(
            "Posts to ask",
            list(_ASKING),
            default="useful",
            required=True,
            format_func=_ASKING.__getitem__,
            help=_ASKING_HELP,
            key="ask",
            bind="query-params",
        )
        show_guess = st.toggle("Show the model's guess", help="Seeing it sways you, and flatters the model.")
        st.html(_IGNORE_HELD_KEYS, unsafe_allow_javascript=True, width="content")
    key = f"desk {(workspace.path, target.id, coder, asking)}"
    desk = st.session_state.setdefault(key, Desk(workspace, target, coder, asking))
    desk.target = target
    with main:
        _show_desk(desk, show_guess)
    with side:
        edit_guidelines(workspace, target)


@st.fragment
@friendly_errors()
def _show_desk(desk: Desk, show_guess: bool) -> None:
    workspace, target = desk.workspace, desk.target
    if not desk.question:
        desk.question = workspace.next_question(
            target.name,
            desk.coder,
            second_opinion=desk.asking == "second",
            only_random=desk.asking == "random",
        )
    # Of fixed height, so that the buttons stay under the pointer.
    with st.container(border=True, height=250, key="post"):
        if desk.question:
            _show_post(desk.question, show_guess)
        elif desk.asking == "second":
            st.info("No post is left that another coder has labelled and you have not.")
        else:
            next_step("No post is left to label. Train a model on the labels, or import more.", "models")
    with st.container(horizontal=True):
        if desk.question:
            for stance in target.classes:
                desk.button(stance.title(), KEYS[stance], desk.answer, stance)
            desk.button("Skip", "S", desk.skip)
        desk.button("Undo", "U", desk.undo)

    tally = workspace.services.labels.label_tally(target.name, desk.coder)
    with st.container(key="tally", gap="xsmall"):
        st.write(f"{desk.note} You have labelled **{tally['answers']:,}**.")
        st.caption(
            f"Labelled posts in all: {tally['labelled']:,}. Here, {tally['audit']:,} were drawn at random "
            f"and {tally['queue']:,} chosen by the model."
            + " The others were imported."
            * (_imported(tally) > 0)
        )
        model_status(workspace, target)
        if desk.failure:
            st.error(desk.failure)
    if tally["skipped"]:
        desk.button(f"Bring back {tally['skipped']:,} skipped", None, desk.restore_skipped)
    _show_way_to_interval(tally, desk.asking)


def _imported(tally: dict[str, int]) -> int:
    return tally["labelled"] - tally["audit"] - tally["queue"]


def _show_way_to_interval(tally: dict[str, int], asking: str) -> None:
    """Whether imported labels give an interval is for the timeline to say, which reads every post."""
    done, alone = tally["audit"], _imported(tally) < FEWEST_LABELS
    if done >= FEWEST_LABELS:
        go_to("timeline", "Enough random labels for an interval: read the timeline")
    elif alone or asking == "random":
        gain = "give the timeline an interval" if alone else "give an interval without the imported ones"
        st.progress(done / FEWEST_LABELS, f"{done} of the {FEWEST_LABELS} random labels that {gain}")


def _show_post(question: Question, show_guess: bool) -> None:
    st.text(question.text)
    facts = [f"{question.created_at:%d %b %Y} (UTC)"] if question.created_at else []
    if show_guess:
        facts.append(
            f"The model's guess: {marked(question.guess)} ({question.certainty:.0%})"
            if question.guess
            else "The model has no guess yet."
        )
    st.caption(" · ".join(facts))
