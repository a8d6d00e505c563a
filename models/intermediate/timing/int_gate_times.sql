with gates as (
    select * from {{ ref('int_gates') }}
    where max_delta_p95_s is not null
),

clips as (
    select * from {{ ref('int_clips') }}
),

attempts as (
    select
        gates.corpus,
        timings.host,
        timings.clip_id,
        timings.model = gates.candidate as is_candidate,
        if(timings.status = 'timeout', 'infinity'::double, timings.seconds) as seconds
    from gates
    inner join {{ ref('int_timings') }} as timings
        on gates.corpus = timings.corpus and gates.latency_measure = timings.measure
    where
        timings.model in (gates.baseline, gates.candidate)
        and timings.host = coalesce(gates.host, nullif(timings.host, 'unknown'))
        and (timings.status = 'timeout' or timings.status = 'ok' and timings.seconds is not null)
    qualify count(distinct is_candidate) over (
        partition by gates.corpus, timings.host, timings.clip_id
    ) = 2
),

-- Times from different hosts are never mixed.
paired as (
    select
        attempts.*,
        coalesce(clips.stratum, 1) as stratum,
        coalesce(clips.unit, -dense_rank() over (partition by corpus order by clip_id)) as unit
    from attempts
    left join clips using (corpus, clip_id)
    qualify count(distinct attempts.host) over (partition by corpus) = 1
),

units as (
    select distinct
        corpus,
        stratum,
        unit
    from paired
),

dealt as (
    select
        *,
        {{ asr_audit.deal_into_blocks('corpus') }} as block
    from units
)

select
    paired.*,
    dealt.block,
    dense_rank() over (partition by corpus order by stratum, dealt.block) as weight_index
from paired
inner join dealt using (corpus, stratum, unit)
