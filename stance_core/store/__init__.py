"""The workspace's DuckDB file. All SQL that writes lives in this package."""
