{{ config(
    materialized='kept_table',
    meta={'key': 'pair_key', 'used_in': 'int_pair_scores', 'wakes_on': 'never'}
) }}

with new_pairs as (
    select * from {{ ref('int_pair_scores') }}
    where {{ asr_audit.is_new('pair_key') }}
),

steps as (
    {{ asr_audit.alignment_steps('new_pairs') }}
)

-- Most words are in equal steps, and one copy of those is enough.
select * replace (if(op = 'equal', null, hyp_text) as hyp_text) from steps
