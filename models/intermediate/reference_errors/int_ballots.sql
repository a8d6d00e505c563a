with scores as (
    select * from {{ ref('int_scores') }}
),

steps as (
    select * from {{ ref('int_steps') }}
),

settings as (
    select * from {{ ref('stg_settings') }}
),

matches as (
    select
        pair_key,
        coalesce(sum(ref_end - ref_start) filter (op = 'equal'), 0) as n_matched
    from steps
    group by pair_key
)

select
    corpus,
    scores.clip_key,
    scores.model,
    pair_key,
    scores.ref_words
from scores
inner join matches using (pair_key)
inner join settings using (corpus)
where
    scores.purpose != 'repeat'
    and scores.condition = 'original'
    and scores.ref_words > 0
    -- The small term keeps 0.29 * 100 from rounding down to 28.
    and matches.n_matched >= floor(settings.min_ref_match * scores.ref_words + 1e-9)
