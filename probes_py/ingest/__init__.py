"""Reading the files that people have, checking them, and landing them as Parquet."""
