select * from {{ source('landing', 'recipes') }}
