"""What is done with models and corpora as a whole: teaching, scoring, reports and sweeps."""
