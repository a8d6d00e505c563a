with matches as (
    select * from {{ ref('int_convention_matches') }}
),

clips as (
    select * from {{ ref('int_clips') }}
)

select
    matches.corpus,
    clips.clip_id,
    matches.model,
    matches.family,
    matches.member,
    matches.ref_arm,
    matches.hyp_arm,
    matches.is_hit,
    matches.is_ambiguous
from matches
inner join clips using (clip_key)
