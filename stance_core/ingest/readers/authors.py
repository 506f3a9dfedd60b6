"""What is known about authors, such as their party or region."""

import pandas as pd

from stance_core.errors import InputError
from stance_core.ingest.columns import AUTHORS
from stance_core.ingest.readers.identifiers import ROUNDED_IDS, identifiers
from stance_core.ingest.readers.reader import Reader, Rows, as_json


class AuthorReader(Reader):
    kind = AUTHORS

    def convert(self, cells: pd.DataFrame) -> Rows:
        attributes = cells.drop(columns=list(self.roles.values()), errors="ignore")
        if attributes.columns.empty:
            raise InputError(f"{self.table.name}: it says nothing about its authors. Add a column.")
        names, rounded = identifiers(self.cell(cells, "author"))
        authors = pd.DataFrame({"author": names, "handle": identifiers(self.cell(cells, "handle"))[0]})
        authors["attributes"] = as_json(attributes.add_prefix("author's "))
        return {"authors": authors[self.skip(cells, {"no author": names == "", ROUNDED_IDS: rounded})]}
