"""What the page calls things. No community is named after an account, so that exports give none away."""

ALL_RELATIONS = "all"
MOST_COMMUNITIES = 8
COMMUNITIES = tuple(f"Community {number}" for number in range(1, MOST_COMMUNITIES + 1))
POOLED = "Small communities"

UNKNOWN = "no stance known"
NO_SUPPORT, OTHER_SUPPORT = "no target supported", "other combinations"
DIRECT, SHARED = "direct", "through a shared account"
