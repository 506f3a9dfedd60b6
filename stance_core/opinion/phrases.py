"""Numbers as the sentences about opinion give them."""


def signed(number: float) -> str:
    text = f"{number:+.2f}".replace("-", "−")
    return "0.00" if text[1:] == "0.00" else text


def with_interval(value: float, low: float | None, high: float | None) -> str:
    """As in "+0.20 (90% interval +0.11 to +0.29)". An exact value, or one with no interval, stands alone."""
    if low is None or high is None or not low < high:
        return signed(value)
    return f"{signed(value)} (90% interval {signed(low)} to {signed(high)})"


def listed(words: list[str]) -> str:
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} and {words[-1]}"
