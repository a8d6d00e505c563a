{{ config(materialized='replaced_view') }}

select
    reference_key as text_key,
    normalizer_version,
    reference as text
from {{ ref('int_clips') }}
where reference is not null
union all
select
    hypothesis_key as text_key,
    normalizer_version,
    hypothesis as text
from {{ ref('int_attempts') }}
where hypothesis_key is not null
