select * from {{ source('landing', 'likelihoods') }}
