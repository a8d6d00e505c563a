{#
    A table that keeps its rows between builds. The model selects only what `is_new`, and rows whose
    `key` is no longer in the model `used_in` go, so that removed text does not stay in the database.
    The key must decide the rows.

    Unlike dbt's `incremental`, its main statement is the same whether or not the table exists, which
    lets it be compiled ahead of time.
#}
{% materialization kept_table, default %}
    {% set key = config.get('meta').key %}
    {% set used_in = ref(config.get('meta').used_in) %}
    {# The table's comment starts with a digest of the code that made it. Other code starts afresh. #}
    {% set code, is_own = run_query(asr_audit.made_by_this_code(this)).rows[0] %}
    {% if should_full_refresh() or not is_own %}
        {% do run_query('drop table if exists ' ~ this) %}
    {% endif %}
    {% call statement('main', auto_begin=false) %}
        {% for hook in pre_hooks %}{{ render(hook.sql) }};{% endfor %}
        create table if not exists {{ this }} as
        with kept as (select null::uhugeint as kept_key)
        select * from ({{ compiled_code }}) limit 0;

        comment on table {{ this }} is null;

        delete from {{ this }} as own
        where not exists (select 1 from {{ used_in }} as used where used.{{ key }} = own.{{ key }});

        insert into {{ this }}
        with kept as (select {{ key }} as kept_key from {{ this }})
        select * from ({{ compiled_code }});
    {% endcall %}
    {# A build that leaves models out may have made rows from stale parents. #}
    {% if not asr_audit.own_models(false) %}
        {% do run_query('comment on table ' ~ this ~ " is '" ~ code ~ "'") %}
    {% endif %}
    {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmaterialization %}


{% macro made_by_this_code(relation) %}
    select
        code_digest,
        exists (
            select 1 from duckdb_tables()
            where
                [database_name, schema_name, table_name]
                = ['{{ relation.database }}', '{{ relation.schema }}', '{{ relation.identifier }}']
                and starts_with(comment, code_digest)
        ) as is_own
    from asr_audit_landing.main.inputs
{% endmacro %}
