"""The Label page's widgets."""
