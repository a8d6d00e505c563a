select distinct unnest(plan_history, recursive := true)
from {{ ref('stg_settings') }}
