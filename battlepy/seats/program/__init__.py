"""The seat of a program that speaks lines of text, as docs/languages.md describes them."""
