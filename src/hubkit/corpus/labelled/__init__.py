"""Reading labelled data: one table of examples, with one label map."""
