with passes as (
    select
        corpus,
        model,
        condition,
        run_id,
        repeat_index,
        if(is_primary, 'primary', 'repeat') as purpose,
        is_fallback,
        landed_as
    from {{ ref('int_passes') }}
    union all by name
    -- Corrected text is aligned like a prediction, under a name that no model can have.
    select
        corpus,
        '' as model,
        'original' as condition,
        'correction' as purpose,
        [count(*), sum(landed_at_ns)] as landed_as
    from {{ ref('stg_corrections') }}
    group by corpus
),

described as (
    select *
    from passes
    inner join {{ ref('int_clip_digests') }} using (corpus)
)

select
    * exclude (landed_as, clips_digest),
    {{ asr_audit.row_key('described') }} as pass_key
from described
