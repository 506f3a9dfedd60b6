"""A recipe's settings as widgets."""

from collections.abc import Mapping
from dataclasses import asdict

import streamlit as st

from stance_core.models.recipes import get_recipe


def changed_settings(recipe: str, current: Mapping[str, object] | None = None) -> dict[str, object]:
    """A field per setting. Returns those that differ from the default, as typed: `get_recipe` reads them."""
    changed: dict[str, object] = {}
    for name, default in asdict(get_recipe(recipe)).items():
        value = (current or {}).get(name, default)
        label, key = name.replace("_", " "), f"setting {recipe} {name} {value}"
        if isinstance(default, bool):
            typed: object = st.checkbox(label, bool(value), key=key, persist_state="page")
        else:
            width = 420 if "/" in str(default) else 200 if isinstance(default, str) else 170
            typed = st.text_input(label, str(value), key=key, width=width, persist_state="page").strip()
        if str(typed) != str(default):
            changed[name] = typed
    return changed
