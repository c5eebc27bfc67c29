"""What a person reads: HTML reports, plots and tables."""
