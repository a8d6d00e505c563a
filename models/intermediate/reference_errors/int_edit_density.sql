with voters as (
    select * from {{ ref('int_voters') }}
    where left_out = ''
),

edits as (
    select * from {{ ref('int_edits') }}
    where left_out = ''
),

settings as (
    select * from {{ ref('stg_settings') }}
),

panels as (
    select
        corpus,
        if(bool_or(model = ''), 'corrections', 'panel') as edit_source
    from {{ ref('int_panels') }}
    group by corpus
),

judged_clips as (
    select distinct
        corpus,
        clip_key,
        ref_words
    from voters
),

judged as (
    select
        corpus,
        count(*) as n_judged_clips,
        sum(ref_words)::bigint as n_judged_words
    from judged_clips
    group by corpus
),

found as (
    select
        corpus,
        count(*) as n_edits,
        count(*) filter (counts_toward_finding) as n_counted
    from edits
    group by corpus
)

select
    corpus,
    panels.edit_source,
    coalesce(judged.n_judged_clips, 0) as n_judged_clips,
    coalesce(found.n_edits, 0) as n_edits,
    1000 * coalesce(found.n_edits, 0) / judged.n_judged_words as edits_per_1000_words,
    1000 * coalesce(found.n_counted, 0) / judged.n_judged_words < if(
        settings.include_middle,
        settings.scorecard.sparse_edits,
        settings.scorecard.sparse_edge_edits
    ) as edits_are_sparse
from panels
inner join settings using (corpus)
left join judged using (corpus)
left join found using (corpus)
