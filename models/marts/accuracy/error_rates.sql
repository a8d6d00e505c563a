select * exclude (slice, slice_value)
from {{ ref('int_error_rates') }}
where slice = ''
