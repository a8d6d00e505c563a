with clips as (
    select * from {{ ref('int_clips') }}
),

arms as (
    select * from {{ ref('int_convention_arms') }}
),

corpus_patterns as (
    select
        corpus,
        to_json(list(distinct pattern order by pattern))::varchar as patterns
    from arms
    group by corpus
),

reference_patterns as materialized (
    select
        corpus,
        clips.clip_key,
        -- "every one of" is not a spelling of "everyone".
        regexp_matches(clips.reference, '(?i)\b(any|every)\s+one\s+of\b') as has_one_of,
        unnest(asr_patterns_found(clips.reference, corpus_patterns.patterns)) as pattern
    from clips
    inner join corpus_patterns using (corpus)
    where clips.reference is not null
)

select
    corpus,
    clip_key,
    arms.family,
    min(arms.arm_position) as ref_position,
    bool_or(has_one_of) and arms.family in ('sp_anyone', 'sp_everyone') and ref_position = 1
        as is_ambiguous
from reference_patterns
inner join arms using (corpus, pattern)
group by corpus, clip_key, arms.family
