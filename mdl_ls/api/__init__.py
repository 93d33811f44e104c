"""What the command line, the server and Python programs share: whole jobs, with settings and files."""
