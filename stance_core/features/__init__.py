"""Text encoders and graph embedders, cached."""
