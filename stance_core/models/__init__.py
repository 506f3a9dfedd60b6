"""Channels, their fusion, and the recipes that name both."""
