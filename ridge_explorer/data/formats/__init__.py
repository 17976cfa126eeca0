"""One reader for each file format. `data.reading` chooses among them."""
