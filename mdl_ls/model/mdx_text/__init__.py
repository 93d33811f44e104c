"""How a text holds what only MDX can say."""
