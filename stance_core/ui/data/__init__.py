"""The Data page: one module per tab."""
