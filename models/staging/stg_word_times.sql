select * from {{ source('landing', 'word_times') }}
