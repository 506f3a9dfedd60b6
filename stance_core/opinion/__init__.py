"""Daily opinion, its intervals, and what changed around events."""
