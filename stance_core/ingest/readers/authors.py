"""What is known about authors, such as their party or region."""

import pandas as pd

from stance_core.errors import InputError
from stance_core.ingest.columns import AUTHORS
from stance_core.ingest.readers.reader import ROUNDED, Reader, Rows, as_json, identifiers


class AuthorReader(Reader):
    kind = AUTHORS

    def convert(self, cells: pd.DataFrame) -> Rows:
        attributes = cells.drop(columns=list(self.roles.values()), errors="ignore")
        if attributes.columns.empty:
            raise InputError(
                f"{self.table.name}: it names authors but says nothing about them. Add a column."
            )
        names, rounded = identifiers(self.cell(cells, "author"))
        authors = pd.DataFrame(
            {
                "author": names,
                "handle": identifiers(self.cell(cells, "handle"))[0],
                "attributes": as_json(attributes.add_prefix("author's ")),
            }
        )
        faults = {"no author": names == "", f"ids that have lost digits: {ROUNDED}": rounded}
        return {"authors": authors[self.sift(cells, faults)]}
