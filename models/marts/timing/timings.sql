select
    *,
    case
        when seconds is not null then null
        when status = 'ok' then 'not_reported'
        else status
    end as missing_reason
from {{ ref('int_timings') }}
