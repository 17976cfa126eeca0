"""The saved form of a study, in a file or in the store. `docs/study-file.md` describes it."""
