"""The job API and the live viewer."""
