"""Print Markdown tables, a row at a time."""


def row(*cells):
    print("| " + " | ".join("–" if cell is None else str(cell) for cell in cells) + " |", flush=True)


def header(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
