"""From a volunteer's files to a clean dataset."""
