"""Long work in its own process, with its state on disk.

A job is a call of one `Workspace` verb. Verbs keep what they finish (features in the cache, predictions
and runs in the store), so resuming a job is making the same call again.
"""
