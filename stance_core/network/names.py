"""What the page calls things. No community is named after an account, so that exports give none away."""

ALL_RELATIONS = "all"
MOST_COMMUNITIES = 8
COMMUNITIES = tuple(f"Community {number}" for number in range(1, MOST_COMMUNITIES + 1))
POOLED = "Small communities"
