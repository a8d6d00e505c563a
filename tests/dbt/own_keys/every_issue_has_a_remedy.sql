select * from {{ ref('data_issues') }}
where remedy is null
