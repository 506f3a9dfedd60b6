"""The synthetic New York study that ships as the demo."""
