"""Python side of asr-audit: it lands facts, and dbt computes every metric from them."""
