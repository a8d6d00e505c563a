with clips as (
    select * from {{ ref('int_clips') }}
),

english as (
    select * from {{ ref('stg_settings') }}
    where language = 'en'
),

pairs as (
    select * from {{ ref('spelling_map') }}
    anti join {{ ref('spelling_exclusions') }} using (british)
),

spellings as (
    select
        *,
        unnest([british, american]) as word,
        unnest([1, 2]) as ref_position
    from pairs
),

reference_words as (
    select
        corpus,
        clips.clip_key,
        unnest({{ asr_audit.unpunctuated_words('lower(clips.reference)') }}) as word
    from clips
    semi join english using (corpus)
)

-- Each pair is a family of two arms, and the first in the alphabet claims the clip.
select *
from reference_words
inner join spellings using (word)
qualify row_number() over (partition by clip_key order by british, ref_position) = 1
