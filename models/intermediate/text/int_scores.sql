with attempts as (
    select * from {{ ref('int_attempt_pairs') }}
),

pair_scores as (
    select * from {{ ref('int_pair_scores') }}
),

clips as (
    select * from {{ ref('int_clips') }}
)

select
    attempts.corpus,
    clip_key,
    clips.stratum,
    clips.unit,
    attempts.model,
    attempts.condition,
    attempts.run_id,
    attempts.repeat_index,
    attempts.purpose,
    attempts.status = 'ok' and pair_key is null as normalizer_failed,
    if(normalizer_failed, 'unsupported', attempts.status) as status,
    pair_key,
    pair_scores.ref_words,
    pair_scores.hyp_words,
    -- A clip with an empty reference is scored, but stays out of WER and CER.
    pair_scores.substitutions,
    pair_scores.deletions,
    if(pair_scores.ref_words = 0, 0, pair_scores.insertions) as insertions,
    if(pair_scores.ref_words = 0, pair_scores.hyp_words, 0 * pair_scores.hyp_words)
        as silence_insertions,
    if(
        pair_scores.ref_words = 0,
        0,
        pair_scores.substitutions + pair_scores.deletions + pair_scores.insertions
    ) as word_errors,
    pair_scores.ref_chars,
    if(pair_scores.ref_words = 0, 0, pair_scores.char_errors) as char_errors
from attempts
inner join clips using (clip_key)
left join pair_scores using (pair_key)
