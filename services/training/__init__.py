"""Training the models in yantrik/models/trained. `make train` runs it; docs/models.md explains."""
