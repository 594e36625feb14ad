"""From what a person has (files, folders, archives, URLs, Hub datasets) to frames of text."""
