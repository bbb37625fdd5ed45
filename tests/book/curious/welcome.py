CHANGES = []  # Its one cell has no settings, and is only run twice.
