# Packages and end-to-end tests for the editors.
