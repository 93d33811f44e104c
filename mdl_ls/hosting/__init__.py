"""Between a text and the preview's pages, for every host: VS Code, a browser beside an editor, and the command line."""
