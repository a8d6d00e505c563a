{{ config(materialized='replaced_view') }}

select
    clip_key,
    null as model,
    reference_key as text_key
from {{ ref('int_clips') }}
where reference_key is not null
union all
select
    clip_key,
    model,
    hypothesis_key as text_key
from {{ ref('int_attempts') }}
where hypothesis_key is not null
