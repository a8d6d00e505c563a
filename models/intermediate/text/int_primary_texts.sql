{{ config(materialized='view') }}

select * from {{ ref('int_attempt_pairs') }}
where purpose = 'primary' and condition = 'original'
