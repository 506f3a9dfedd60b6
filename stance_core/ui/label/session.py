"""One post at a time.

Buttons are keyed by the post on screen, so a key pressed before the next post appears does nothing.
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
from stance_core.ui.widgets import input_row, pick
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
class LabellingSession:
    """One browser tab's current question, which does not change when a refit reorders the queue."""

    workspace: Workspace
    target: Target
    coder: str
    asking: str
    question: Question | None = None
    token: str = field(default_factory=lambda: token_hex(8))
    note: str = ""
    failure: str = ""

    def answer(self, question: Question, stance: str) -> None:
        self.workspace.answer(self.target.name, question, stance, self.coder)
        self.question, self.note = None, f"Saved as {marked(stance)}."

    def skip(self, question: Question) -> None:
        self.workspace.skip(self.target.name, question, self.coder)
        self.question, self.note = None, "Skipped."

    def undo(self) -> None:
        taken = self.workspace.undo(self.target.name, self.coder)
        self.question, self.note = taken or self.question, "Taken back." if taken else "Nothing to undo."

    def restore_skipped(self) -> None:
        self.workspace.services.labels.restore_skipped(self.target.name, self.coder)
        self.note = "The skipped posts will be asked again."

    def button(self, label: str, key: str | None, action: Callable[..., None], *arguments: object) -> None:
        def press(token: str) -> None:
            if token != self.token:
                return
            self.token, self.failure = token_hex(8), ""
            try:
                action(*arguments)
            except Exception as error:
                self.question, self.note, self.failure = None, "", f"Not saved. {in_words(error)}"

        name = f"stance-{label.lower()} {self.token}"
        st.button(label, name, on_click=press, args=[self.token], shortcut=key)


def label_posts(workspace: Workspace, target: Target, coder: str) -> None:
    main, side = st.columns([2, 1], gap="medium")
    with main, input_row():
        asking = pick("Posts to ask", _ASKING, help=_ASKING_HELP, key="ask", bind="query-params")
        show_guess = st.toggle("Show the model's guess", help="Seeing it sways you, and flatters the model.")
        st.html(_IGNORE_HELD_KEYS, unsafe_allow_javascript=True, width="content")
    key = f"session {(workspace.path, target.id, coder, asking)}"
    session = st.session_state.setdefault(key, LabellingSession(workspace, target, coder, asking))
    session.target = target
    with main:
        _show_session(session, show_guess)
    with side:
        edit_guidelines(workspace, target)


@st.fragment
@friendly_errors()
def _show_session(session: LabellingSession, show_guess: bool) -> None:
    workspace, target = session.workspace, session.target
    if not session.question:
        session.question = workspace.next_question(
            target.name,
            session.coder,
            second_opinion=session.asking == "second",
            only_random=session.asking == "random",
        )
    # Of fixed height, so that the buttons stay under the pointer.
    with st.container(border=True, height=250, key="post"):
        if session.question:
            _show_post(session.question, show_guess)
        elif session.asking == "second":
            st.info("No post is left that another coder has labelled and you have not.")
        else:
            next_step("No post is left to label. Train a model on the labels, or import more.", "models")
    with st.container(horizontal=True):
        if session.question:
            for stance in target.classes:
                session.button(stance.title(), KEYS[stance], session.answer, session.question, stance)
            session.button("Skip", "S", session.skip, session.question)
        session.button("Undo", "U", session.undo)

    tally = workspace.services.labels.label_tally(target.name, session.coder)
    imported = tally["labelled"] - tally["audit"] - tally["queue"]
    with st.container(key="tally", gap="xsmall"):
        st.write(f"{session.note} You have labelled **{tally['answers']:,}**.")
        st.caption(
            f"Labelled posts in all: {tally['labelled']:,}. Here, {tally['audit']:,} were drawn at random "
            f"and {tally['queue']:,} chosen by the model.{' The others were imported.' if imported else ''}"
        )
        model_status(workspace, target)
        if session.failure:
            st.error(session.failure)
    if tally["skipped"]:
        session.button(f"Bring back {tally['skipped']:,} skipped", None, session.restore_skipped)
    _show_interval_progress(tally["audit"], imported < FEWEST_LABELS, session.asking)


def _show_interval_progress(done: int, alone: bool, asking: str) -> None:
    """`done` counts random labels. `alone`: too few labels were imported to give an interval instead."""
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
