{{ config(materialized='kept_table', meta={'key': 'pass_key', 'used_in': 'int_keyed_passes'}) }}

with clips as (
    select * from {{ ref('int_clips') }}
),

passes as (
    select * from {{ ref('int_keyed_passes') }}
    where {{ asr_audit.is_new('pass_key') }}
),

predictions as (
    select * from {{ ref('stg_predictions') }}
    semi join passes using (model)
    where not is_unmatched
),

corrections as (
    select * from {{ ref('stg_corrections') }}
),

-- On the original audio every clip is expected, so a clip that never came is a row too.
attempts as (
    select
        passes.pass_key,
        corpus,
        clips.clip_key,
        model,
        condition,
        run_id,
        repeat_index,
        passes.purpose,
        case
            when predictions.status is null then 'missing'
            when passes.is_fallback then 'fallback'
            else predictions.status
        end as status,
        predictions.status_detail,
        predictions.hypothesis,
        predictions.audio_sha256,
        predictions.batch_share_s,
        predictions.engine_key,
        clips.normalizer_version,
        clips.reference_key
    from passes
    inner join clips using (corpus)
    left join predictions using (corpus, clip_id, model, condition, run_id, repeat_index)
    where
        passes.purpose != 'correction'
        and (condition = 'original' or predictions.status is not null)
    union all by name
    select
        passes.* exclude (is_fallback),
        clips.clip_key,
        'ok' as status,
        corrections.corrected_reference as hypothesis,
        clips.normalizer_version,
        clips.reference_key
    from passes
    inner join corrections using (corpus)
    inner join clips using (corpus, clip_id)
    where passes.purpose = 'correction'
)

select
    * exclude (hypothesis, normalizer_version, reference_key),
    -- Scored text is stored once, in int_texts.
    if(status = 'ok', null, hypothesis) as unscored_hypothesis,
    if(status = 'ok', {{ asr_audit.text_key('normalizer_version', 'hypothesis') }}, null)
        as hypothesis_key,
    {{ asr_audit.pair_key('reference_key', 'hypothesis_key') }} as raw_pair_key
from attempts
