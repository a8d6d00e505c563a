{{ config(materialized='kept_table', meta={'key': 'pass_key', 'used_in': 'int_keyed_passes'}) }}

with new_passes as (
    select * from {{ ref('int_keyed_passes') }}
    where {{ asr_audit.is_new('pass_key') }}
),

attempts as (
    select * from {{ ref('int_attempt_pairs') }}
    semi join new_passes using (pass_key)
),

pair_scores as (
    select * from {{ ref('int_pair_scores') }}
),

raw_scores as (
    select * from {{ ref('int_raw_scores') }}
),

clips as (
    select * from {{ ref('int_clips') }}
),

published as (
    select * from {{ ref('stg_predictions') }}
    semi join new_passes using (model)
    where counts.ref_words is not null
),

-- A clip with an empty reference is scored, but stays out of WER and CER.
counted as (
    select
        attempts.*,
        raw_scores.* exclude (raw_pair_key),
        pair_scores.ref_words,
        pair_scores.hyp_words,
        pair_scores.substitutions,
        pair_scores.deletions,
        pair_scores.insertions * (pair_scores.ref_words > 0)::int as insertions,
        pair_scores.insertions * (pair_scores.ref_words = 0)::int as silence_insertions,
        pair_scores.ref_chars,
        pair_scores.char_errors * (pair_scores.ref_words > 0)::int as char_errors
    from attempts
    left join pair_scores using (pair_key)
    left join raw_scores
        on if(pair_key is null, null, attempts.raw_pair_key) = raw_scores.raw_pair_key
),

-- A public bundle brings its counts, and no text.
with_bundles as (
    select
        pass_key,
        corpus,
        clip_key,
        clip_id,
        clips.speaker,
        clips.stratum,
        clips.unit,
        model,
        condition,
        run_id,
        repeat_index,
        purpose,
        counted.status = 'ok' and pair_key is null and published.model is null
            as normalizer_failed,
        if(normalizer_failed, 'unsupported', counted.status) as status,
        counted.status_detail,
        counted.unscored_hypothesis,
        counted.reference_key,
        counted.hypothesis_key,
        coalesce(counted.audio_sha256, clips.audio_sha256) as audio_sha256,
        {% for name in asr_audit.count_columns() %}
            coalesce({{ name }}, published.counts.{{ name }})::int as {{ name }},
        {% endfor %}
        pair_key
    from counted
    inner join clips using (corpus, clip_key)
    left join published using (corpus, clip_id, model, condition, run_id, repeat_index)
)

select
    *,
    substitutions + deletions + insertions as word_errors
from with_bundles
