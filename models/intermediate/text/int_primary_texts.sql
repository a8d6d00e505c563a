{{ config(materialized='replaced_view') }}

select * from {{ ref('int_attempt_pairs') }}
where purpose = 'primary' and condition = 'original'
