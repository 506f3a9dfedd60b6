"""Labelling posts."""

from stance_core.api.base import Base
from stance_core.errors import InputError
from stance_core.store import labels, targets


class LabelVerbs(Base):
    def label(
        self, target: str, post_id: str, stance: str, coder: str = "me", origin: str = "review"
    ) -> None:
        """Store one label, replacing this coder's earlier one."""
        with self.store.write() as db:
            about = targets.get(db, target)
            if stance not in about.classes:
                raise InputError(f'No stance "{stance}". Choose from: {", ".join(about.classes)}.')
            if not labels.belongs(db, about.id, post_id):
                raise InputError(f'"{about.name}" has no post with the id {post_id}.')
            labels.put(db, about.id, post_id, stance, coder, origin)
