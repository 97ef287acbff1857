"""The record of objectives, their steps and test jobs, in one SQLite file."""
