"""A trained agent: loading it, and scoring it over whole games."""
