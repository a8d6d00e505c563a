select * from {{ source('landing', 'manifest') }}
