{{ config(materialized='view') }}

select * from {{ ref('int_scores') }}
where purpose = 'primary' and condition = 'original'
