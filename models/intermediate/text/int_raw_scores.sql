{{ config(
    materialized='incremental',
    incremental_strategy='append',
    pre_hook="{{ asr_audit.forget_unused('raw_pair_key', ref('int_attempts')) }}"
) }}
{% set symbols = asr_audit.symbol_patterns() %}

with refs as materialized (
    select
        clip_key,
        asr_normalize('none', reference) as ref_plain,
        {% for name, pattern in symbols.items() %}
            regexp_extract_all(reference, '{{ pattern }}') as {{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    from {{ ref('int_clips') }}
    where reference is not null
),

new_pairs as materialized (
    select
        raw_pair_key,
        any_value(clip_key) as clip_key,
        asr_normalize('none', any_value(hypothesis)) as hyp_plain
    from {{ ref('int_attempts') }}
    where
        raw_pair_key is not null
        and {{ asr_audit.is_new('raw_pair_key') }}
    group by raw_pair_key
),

pairs as (
    select
        *,
        {{ asr_audit.spaced('ref_plain') }} as ref_spaced,
        {{ asr_audit.spaced('hyp_plain') }} as hyp_spaced,
        {% for name, pattern in symbols.items() %}
            if({{ name }} = [], [], regexp_extract_all(hyp_plain, '{{ pattern }}'))
                as hyp_{{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    from new_pairs
    inner join refs using (clip_key)
)

select
    raw_pair_key,
    {{ asr_audit.count_tokens('ref_spaced') }} as raw_ref_words,
    if(ref_plain = '', 0, asr_word_distance(ref_spaced, hyp_spaced)) as raw_word_errors,
    length(ref_plain) as raw_ref_chars,
    if(ref_plain = '', 0, asr_char_distance(ref_plain, hyp_plain)) as raw_char_errors,
    {% for name in symbols %}
        len({{ name }}) as ref_{{ name }},
        coalesce(list_sum(list_transform(list_distinct({{ name }}), lambda symbol: least(
            len(list_filter({{ name }}, lambda other: other = symbol)),
            len(list_filter(hyp_{{ name }}, lambda other: other = symbol))
        ))), 0)::bigint as kept_{{ name }},
    {% endfor %}
    (hyp_plain = '')::int as empty_outputs
from pairs
