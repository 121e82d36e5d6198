"""From files and folders through a predictor to an output file."""
