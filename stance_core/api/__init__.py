"""The verbs of `Workspace`, one module per area. Pages and the command line call only these."""
