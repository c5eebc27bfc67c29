"""Reports as single HTML files. Python gathers the data, and a script in the page shows it piece by piece."""
