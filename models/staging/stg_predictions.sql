select * replace (coalesce(is_unmatched, false) as is_unmatched)
from {{ source('landing', 'predictions') }}
