select * from {{ source('landing', 'timings') }}
