{# Work on text is keyed by its content, so that it is done once and kept between builds. #}
{% macro text_key(normalizer_version, text) -%}
    md5_number({{ normalizer_version }} || ' ' || {{ text }})
{%- endmacro %}


{% macro row_key(table) -%}
    md5_number(create_sort_key({{ table }}, 'asc nulls last'))
{%- endmacro %}


{# Both halves are digests already. The shift tells (a, b) from (b, a). #}
{% macro pair_key(reference_key, hypothesis_key) -%}
    xor({{ reference_key }} >> 1, {{ hypothesis_key }})
{%- endmacro %}


{# A filter for the rows that a kept_table does not hold yet. #}
{% macro is_new(key) -%}
    {{ key }} not in (select kept.kept_key from kept)
{%- endmacro %}


{# What earlier releases built, and this one does not. #}
{% macro drop_retired_models() -%}
    {% set schema = this.include(identifier=false) %}
    drop view if exists {{ schema }}.int_primary_texts;
    drop view if exists {{ schema }}.int_raw_texts;
    drop table if exists {{ schema }}.int_normalized_texts
{%- endmacro %}
