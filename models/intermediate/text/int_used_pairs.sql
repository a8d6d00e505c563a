{{ config(materialized='kept_table', meta={'key': 'pass_key', 'used_in': 'int_keyed_passes'}) }}

with new_passes as (
    select pass_key from {{ ref('int_keyed_passes') }}
    where {{ asr_audit.is_new('pass_key') }}
)

select
    pass_key,
    pair_key,
    reference_key,
    hypothesis_key
from {{ ref('int_attempt_pairs') }}
semi join new_passes using (pass_key)
where pair_key is not null
