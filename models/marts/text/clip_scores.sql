with scores as (
    select * from {{ ref('int_primary_scores') }}
),

texts as (
    select * from {{ ref('int_primary_texts') }}
),

clips as (
    select * from {{ ref('int_clips') }}
),

settings as (
    select * from {{ ref('stg_settings') }}
)

select
    scores.corpus,
    clips.clip_id,
    model,
    scores.run_id,
    clips.speaker,
    scores.status,
    texts.status_detail,
    clips.reference,
    texts.hypothesis,
    texts.reference_normalized,
    texts.hypothesis_normalized,
    settings.normalizer,
    scores.ref_words,
    scores.substitutions,
    scores.deletions,
    scores.insertions,
    scores.silence_insertions,
    scores.ref_chars,
    scores.char_errors
from scores
inner join texts using (clip_key, model)
inner join clips using (clip_key)
inner join settings on scores.corpus = settings.corpus
