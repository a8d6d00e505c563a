{{ config(materialized='replaced_view') }}

with attempts as (
    select * from {{ ref('int_attempts') }}
),

texts as (
    select * from {{ ref('int_normalized_texts') }}
)

select
    attempts.*,
    refs.normalized as reference_normalized,
    hyps.normalized as hypothesis_normalized,
    {{ asr_audit.pair_key('refs.normalized_key', 'hyps.normalized_key') }} as pair_key
from attempts
left join texts as refs on attempts.reference_key = refs.text_key
left join texts as hyps on attempts.hypothesis_key = hyps.text_key
