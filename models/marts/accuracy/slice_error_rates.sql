select * from {{ ref('int_error_rates') }}
where slice != ''
