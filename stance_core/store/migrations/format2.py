"""From format 1 to 2. `format2.sql` reshapes the tables; the steps here need Python."""

import json
import re
import unicodedata
from pathlib import Path

import duckdb
import pyarrow as pa
from duckdb.func import PythonUDFType

from stance_core.identity import text_keys
from stance_core.store.connection import Connection, column, set_setting
from stance_core.store.migrations import format1_models

# The extra columns that format 1 took for a handle, best first, without punctuation.
_HANDLES = "username screenname userscreenname authorusername authorhandle handle twitterscreenname"
# Format 1 let a source's labels of the target's own texts into cross-validation. Such a model is marked as
# stale, so that training replaces it.
_LEAKED = """
WITH labelled AS (SELECT DISTINCT target_id, text_key FROM labels JOIN posts ON id = post_id)
SELECT DISTINCT m.id FROM models m JOIN labelled own USING (target_id) JOIN labelled lent USING (text_key)
WHERE list_contains(sources, lent.target_id)
"""


def upgrade(db: Connection, folder: Path) -> None:
    """Running it again after a crash is safe: the models' old files are left as they are."""
    (edges,) = db.execute("SELECT count(*), sum(import_id) FROM edges")
    set_setting(db, "edges_fingerprint", json.dumps(edges))
    db.raw.create_function("key_of_text", _text_keys, ["VARCHAR"], "UBIGINT", type=PythonUDFType.ARROW)
    db.execute(f"CREATE TEMP MACRO handle_in(extra) AS {_handle_sql(db)}")
    db.execute(Path(__file__).with_suffix(".sql").read_text("utf-8"))
    leaked = column(db, _LEAKED)
    for model_id, card in db.execute("SELECT id, card FROM models"):
        db.execute(
            "UPDATE models SET card = ? WHERE id = ?", [_upgraded_card(card, model_id in leaked), model_id]
        )
        format1_models.convert(folder / "models" / model_id)


def _text_keys(texts: pa.Array) -> pa.Array:
    return pa.array(text_keys(texts.to_pylist()))


def _handle_sql(db: Connection) -> str:
    present = column(db, "SELECT DISTINCT unnest(json_keys(extra)) FROM posts ORDER BY 1")
    keys = {name: re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).lower()) for name in present}
    names = [name for wanted in _HANDLES.split() for name in present if keys[name] == wanted]
    pointers = (duckdb.ConstantExpression("/" + name.replace("~", "~0").replace("/", "~1")) for name in names)
    values = [f"nullif(ltrim(extra->>{pointer}, '@'), '')" for pointer in pointers]
    return f"coalesce({', '.join([*values, 'NULL::TEXT'])})"


def _upgraded_card(stored: str, is_stale: bool) -> str:
    card = json.loads(stored)
    options = card.pop("order")
    options["channels"] = options.pop("asked_channels")
    fingerprint = card.pop("evidence")
    renamed = {
        "distilled": options.pop("distilled", None),
        "training_fingerprint": "" if is_stale else fingerprint,
    }
    return json.dumps({"unlabelled": 0} | card | renamed | {"options": {"settings": {}} | options})
