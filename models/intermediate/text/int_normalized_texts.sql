{{ config(
    materialized='incremental',
    incremental_strategy='append',
    pre_hook="{{ asr_audit.forget_unused('text_key', ref('int_raw_texts')) }}"
) }}

with new_texts as (
    select distinct on (text_key) *
    from {{ ref('int_raw_texts') }}
    where {{ asr_audit.is_new('text_key') }}
),

-- Materialised, or each use of the result would call the function again.
normalized_texts as materialized (
    select
        text_key,
        asr_normalize(normalizer_version, text) as normalized
    from new_texts
)

select
    *,
    md5_number(normalized) as normalized_key
from normalized_texts
