"""One post at a time.

Every button belongs to one showing of one post. A key pressed before the next post is on the screen reaches
a button that is spent, and does nothing.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from secrets import token_hex

import streamlit as st

from stance_core.errors import StanceError
from stance_core.store.queue import Question
from stance_core.ui.label.guidelines import edit_guidelines
from stance_core.ui.label.model import model_status
from stance_core.ui.text import plain
from stance_core.vocabulary import Target
from stance_core.workspace import Workspace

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
    second_opinion: bool
    question: Question | None = None
    showing: str = field(default_factory=lambda: token_hex(8))
    note: str = ""
    failure: str = ""

    def answer(self, stance: str) -> None:
        assert self.question
        self.workspace.answer(self.target.name, self.question, stance, self.coder)
        self.question, self.note = None, f"Saved as {stance}."

    def skip(self) -> None:
        assert self.question
        self.workspace.skip(self.target.name, self.question, self.coder)
        self.question, self.note = None, "Skipped."

    def undo(self) -> None:
        taken = self.workspace.undo(self.target.name, self.coder)
        self.question, self.note = taken or self.question, "Taken back." if taken else "Nothing to undo."

    def restore_skipped(self) -> None:
        self.workspace.restore_skipped(self.target.name, self.coder)
        self.note = "The skipped posts will be asked again."

    def button(self, label: str, key: str | None, action: Callable[..., None], *arguments: str) -> None:
        def press(showing: str) -> None:
            if showing != self.showing:
                return
            self.showing, self.failure = token_hex(8), ""
            try:
                action(*arguments)
            except StanceError as error:
                self.question, self.note, self.failure = None, "", f"Not saved. {error}"

        kind = "primary" if arguments else "secondary"
        name = f"{label} {self.showing}"
        st.button(label, name, on_click=press, args=[self.showing], shortcut=key, type=kind)  # type: ignore[arg-type]


def label_posts(workspace: Workspace, target: Target, coder: str) -> None:
    main, side = st.columns([2, 1], gap="medium")
    with main.container(horizontal=True):
        second_opinion = st.toggle(
            "Second opinion",
            help="Label posts that other coders have labelled, without seeing their answers.",
        )
        show_guess = st.toggle("Show the model's guess", help="Seeing it sways you, and flatters the model.")
        st.html(_IGNORE_HELD_KEYS, unsafe_allow_javascript=True, width="content")
    key = f"desk {(workspace.path, target.id, coder, second_opinion)}"
    desk = st.session_state.setdefault(key, Desk(workspace, target, coder, second_opinion))
    desk.target = target
    with main:
        _show_desk(desk, show_guess)
    with side:
        edit_guidelines(workspace, target)


@st.fragment
def _show_desk(desk: Desk, show_guess: bool) -> None:
    workspace, target = desk.workspace, desk.target
    if not desk.question:
        desk.question = workspace.next_question(target.name, desk.coder, desk.second_opinion)
    # Of fixed height, so that the buttons stay under the pointer.
    with st.container(border=True, height=250, key="post"):
        if desk.question:
            _show_post(desk.question, show_guess)
        elif desk.second_opinion:
            st.info("No post is left that another coder has labelled and you have not.")
        else:
            st.info("No post is left to label. Import more on the Data page, or train on the Models page.")
    with st.container(horizontal=True):
        if desk.question:
            for stance in target.classes:
                desk.button(stance.title(), KEYS[stance], desk.answer, stance)
            desk.button("Skip", "S", desk.skip)
        desk.button("Undo", "U", desk.undo)

    tally = workspace.label_tally(target.name, desk.coder)
    with st.container(key="tally", gap="xsmall"):
        st.write(f"{desk.note} You have labelled **{tally['answers']:,}**.")
        st.caption(
            f"Labelled posts in all: {tally['labelled']:,}, of which {tally['audit']:,} drawn at random "
            f"and {tally['queue']:,} chosen by the model."
        )
        model_status(workspace, target)
        if desk.failure:
            st.error(plain(desk.failure))
    if tally["skipped"]:
        desk.button(f"Bring back {tally['skipped']:,} skipped", None, desk.restore_skipped)


def _show_post(question: Question, show_guess: bool) -> None:
    st.text(question.text)
    facts = [f"{question.created_at:%d %b %Y} (UTC)"] if question.created_at else []
    if show_guess:
        facts.append(
            f"The model's guess: {question.guess} ({question.certainty:.0%})"
            if question.guess
            else "The model has no guess yet."
        )
    st.caption(" · ".join(facts))
