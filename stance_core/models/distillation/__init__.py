"""Data distillation: a teacher labels new posts, and a student that learns from them takes its place."""
