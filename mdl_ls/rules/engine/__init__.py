"""What rules and checks are, and how they are run."""
