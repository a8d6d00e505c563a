with timings as (
    select * from {{ ref('int_timings') }}
),

-- A timeout ranks as slower than any finished attempt.
samples as (
    select
        corpus,
        model,
        host,
        measure,
        run_id,
        count(seconds) filter (status = 'ok') as n,
        count(*) filter (status != 'ok') as n_failed,
        count(*) filter (status = 'timeout') as n_timeouts,
        count(*) filter (status = 'ok' and seconds is null) as n_not_reported,
        list_concat(
            list(seconds order by seconds) filter (status = 'ok' and seconds is not null),
            repeat(['infinity'::double], n_timeouts)
        ) as ordered
    from timings
    group by corpus, model, host, measure, run_id
),

percentiles as (
    select
        * exclude (ordered),
        {% for name, fraction, fewest in [('p50', 0.5, 1), ('p95', 0.95, 20)] %}
            {%- set middle = 'len(ordered) * ' ~ fraction %}
            {%- set spread = '1.96 * sqrt(' ~ middle ~ ' * (1 - ' ~ fraction ~ '))' %}
            if(n >= {{ fewest }}, {{ asr_audit.percentile('ordered', fraction) }}, null)
                as {{ name }}_s,
            -- Order statistics. One that would lie outside the sample is NULL.
            if(n >= 20, ordered[floor({{ middle }} - {{ spread }})::int], null) as {{ name }}_lo_s,
            if(n >= 20, ordered[ceil({{ middle }} + {{ spread }})::int + 1], null)
                as {{ name }}_hi_s{{ ',' if not loop.last }}
        {% endfor %}
    from samples
)

select
    * replace (
        {% for name in ['p50_s', 'p50_lo_s', 'p50_hi_s', 'p95_s', 'p95_lo_s', 'p95_hi_s'] %}
            {{ asr_audit.finite(name) }} as {{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    )
from percentiles
