-- Two landed rows for one attempt would be counted twice.
select
    corpus,
    clip_id,
    model,
    condition,
    run_id,
    repeat_index
from {{ ref('stg_predictions') }}
group by all
having count(*) > 1
