with events as (
    select
        *,
        dense_rank() over (order by corpus, model, run_id, host, clip_id, repeat_index)
            as stream_id,
        asr_normalize('unicode', coalesce(text, '')) as plain
    from {{ ref('stg_events') }}
    where condition = 'original'
),

ordered as (
    select
        * exclude (plain),
        {{ asr_audit.spaced('plain') }} as words,
        row_number() over (partition by stream_id order by time_s, event_index) as place
    from events
)

select
    *,
    coalesce(place > min(place) filter (event = 'final') over stream, false) as is_after_final,
    max(words) filter (event = 'final') over stream as final_words
from ordered
window stream as (partition by stream_id)
