{{ config(materialized='kept_table', meta={'key': 'pass_key', 'used_in': 'int_keyed_passes'}) }}

with new_passes as (
    select pass_key from {{ ref('int_keyed_passes') }}
    where purpose = 'primary' and condition = 'original' and {{ asr_audit.is_new('pass_key') }}
),

scores as not materialized (
    select * from {{ ref('int_scores') }}
    semi join new_passes using (pass_key)
    where ref_words > 0
),

matches as (
    select
        pair_key,
        coalesce(sum(ref_end - ref_start) filter (op = 'equal'), 0)::int as n_matched
    from {{ ref('int_steps') }}
    semi join scores using (pair_key)
    group by pair_key
)

select
    scores.pass_key,
    scores.corpus,
    scores.clip_key,
    scores.model,
    pair_key,
    scores.ref_words,
    matches.n_matched
from scores
inner join matches using (pair_key)
