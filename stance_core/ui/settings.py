"""A recipe's settings as widgets."""

from dataclasses import asdict

import streamlit as st

from stance_core.models.recipes import get_recipe


def changed_settings(recipe: str) -> dict[str, object]:
    """A field per setting. Returns those that differ from the default, as typed: `get_recipe` reads them."""
    changed: dict[str, object] = {}
    for name, default in asdict(get_recipe(recipe)).items():
        label, key = name.replace("_", " "), f"setting {recipe} {name}"
        if isinstance(default, bool):
            typed: object = st.checkbox(label, default, key=key, persist_state="page")
        else:
            width = 340 if name == "encoder" else 180 if isinstance(default, str) else 150
            typed = st.text_input(label, str(default), key=key, width=width, persist_state="page").strip()
        if str(typed) != str(default):
            changed[name] = typed
    return changed
