{{ config(
    materialized='kept_table',
    meta={'key': 'pair_key', 'used_in': 'int_used_pairs', 'wakes_on': 'never'}
) }}

with texts as not materialized (
    select * from {{ ref('int_texts') }}
),

new_keys as (
    select distinct on (pair_key)
        pair_key,
        reference_key,
        hypothesis_key
    from {{ ref('int_used_pairs') }}
    where {{ asr_audit.is_new('pair_key') }}
),

new_pairs as (
    select
        new_keys.pair_key,
        refs.normalized as reference_normalized,
        hyps.normalized as hypothesis_normalized
    from new_keys
    inner join texts as refs on new_keys.reference_key = refs.text_key
    inner join texts as hyps on new_keys.hypothesis_key = hyps.text_key
),

spaced_pairs as (
    select
        *,
        {{ asr_audit.spaced('reference_normalized') }} as ref_spaced,
        {{ asr_audit.spaced('hypothesis_normalized') }} as hyp_spaced,
        {{ asr_audit.unspaced('reference_normalized', 'reference_normalized') }} as ref_letters,
        {{ asr_audit.unspaced('hypothesis_normalized', 'reference_normalized') }} as hyp_letters
    from new_pairs
),

scored as materialized (
    select
        pair_key,
        ref_spaced,
        hyp_spaced,
        length(ref_letters) as ref_chars,
        asr_char_distance(ref_letters, hyp_letters) as char_errors,
        asr_word_edits(ref_spaced, hyp_spaced) as word_edits
    from spaced_pairs
)

select
    * exclude (word_edits),
    unnest(word_edits)
from scored
