{#
    dbt's own `table` and `view` build under another name and swap, in six statements. DuckDB
    replaces atomically in one, which takes a third off a small build.
#}
{% materialization replaced_table, default %}
    {{ return(asr_audit.replace_in_place('table')) }}
{% endmaterialization %}


{% materialization replaced_view, default %}
    {{ return(asr_audit.replace_in_place('view')) }}
{% endmaterialization %}


{% macro replace_in_place(type) %}
    {% set existing = load_cached_relation(this) %}
    {% call statement('main', auto_begin=false) %}
        {% if existing is not none and existing.type != type %}
            drop {{ existing.type }} {{ this }};
        {% endif %}
        {% for hook in pre_hooks %}{{ render(hook.sql) }};{% endfor %}
        create or replace {{ type }} {{ this }} as (
            {{ compiled_code }}
        )
    {% endcall %}
    {{ return({'relations': [this.incorporate(type=type)]}) }}
{% endmacro %}
