"""The DuckDB database: building it with dbt, and reading it."""
