select distinct unnest(plan_history, recursive := true)  -- noqa: AL03
from {{ ref('stg_settings') }}
