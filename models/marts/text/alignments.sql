with scores as (
    select * from {{ ref('int_primary_scores') }}
),

steps as (
    select * from {{ ref('int_steps') }}
),

clips as (
    select * from {{ ref('int_clips') }}
)

select
    scores.corpus,
    clips.clip_id,
    scores.model,
    steps.step,
    steps.op,
    steps.ref_start as ref_index,
    steps.ref_end,
    steps.hyp_start as hyp_index,
    steps.ref_text,
    steps.hyp_text
from scores
inner join steps using (pair_key)
inner join clips using (clip_key)
