"""Finding an agent's files, and loading them in a namespace of their own."""
