"""What the titles and the cells of any table mean."""
