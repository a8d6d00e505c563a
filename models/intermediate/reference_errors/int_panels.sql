with settings as (
    select * from {{ ref('stg_settings') }}
),

corrected_corpora as (
    select distinct corpus from {{ ref('stg_corrections') }}
),

members as (
    select
        corpus,
        panel,
        majority,
        min_panel,
        unnest(panel) as model
    from settings
    anti join corrected_corpora using (corpus)
),

-- The whole panel leaves out nobody (''). Each other panel leaves out one member.
panels as (
    select
        * exclude (panel),
        unnest(list_prepend('', if(len(panel) > min_panel, panel, []))) as left_out
    from members
)

select
    *,
    2 as min_threshold
from panels
where model != left_out
union all by name
select
    corpus,
    '' as left_out,
    '' as model,
    1 as majority,
    1 as min_panel,
    1 as min_threshold
from corrected_corpora
