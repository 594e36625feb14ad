"""Probes are data files. This package reads them and puts their questions to a model."""
