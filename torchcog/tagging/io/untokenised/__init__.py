"""The formats of running text. Each reader finds the paragraphs and hands them to `splitting`."""
