{{ config(
    materialized='kept_table',
    meta={'key': 'raw_pair_key', 'used_in': 'int_attempts', 'wakes_on': 'never'}
) }}
{% set symbols = asr_audit.symbol_patterns() %}

with new_keys as materialized (
    select distinct on (raw_pair_key)
        raw_pair_key,
        clip_key,
        hypothesis_key
    from {{ ref('int_attempts') }}
    where raw_pair_key is not null and {{ asr_audit.is_new('raw_pair_key') }}
),

refs as materialized (
    select
        clip_key,
        {{ asr_audit.single_spaced('reference') }} as ref_plain,
        {{ asr_audit.spaced('ref_plain') }} as ref_spaced,
        {{ asr_audit.count_tokens('ref_spaced') }} as raw_ref_words,
        {% for name, pattern in symbols.items() %}
            regexp_extract_all(reference, '{{ pattern }}') as {{ name }},
        {% endfor %}
        length(ref_plain) as raw_ref_chars
    from {{ ref('int_clips') }}
    semi join new_keys using (clip_key)
),

pairs as (
    select
        new_keys.raw_pair_key,
        refs.*,
        {{ asr_audit.single_spaced('texts.text') }} as hyp_plain
    from new_keys
    inner join {{ ref('int_texts') }} as texts on new_keys.hypothesis_key = texts.text_key
    inner join refs using (clip_key)
)

select
    raw_pair_key,
    raw_ref_words,
    if(ref_plain = '', 0, asr_word_distance(ref_spaced, {{ asr_audit.spaced('hyp_plain') }}))
        as raw_word_errors,
    raw_ref_chars,
    if(ref_plain = '', 0, asr_char_distance(ref_plain, hyp_plain)) as raw_char_errors,
    {% for name, pattern in symbols.items() %}
        len({{ name }}) as ref_{{ name }},
        if(
            ref_{{ name }} = 0,
            0,
            {{ asr_audit.count_kept(name, "regexp_extract_all(hyp_plain, '" ~ pattern ~ "')") }}
        )::bigint as kept_{{ name }},
    {% endfor %}
    (hyp_plain = '')::int as empty_outputs
from pairs
