with points as (
    select
        latency.corpus,
        latency.host,
        latency.measure,
        latency.model,
        rates.wer_common,
        rates.wer_common_lo,
        rates.wer_common_hi,
        latency.p95_s,
        latency.p95_lo_s,
        latency.p95_hi_s,
        runs.peak_memory_bytes
    from {{ ref('latency') }} as latency
    inner join {{ ref('error_rates') }} as rates using (corpus, model)
    left join {{ ref('runs') }} as runs
        on
            (latency.corpus, latency.model, latency.run_id, 'original')
            = (runs.corpus, runs.model, runs.run_id, runs.condition)
    where rates.wer_common is not null and latency.p95_s is not null
),

-- Memory counts only where every model has it.
comparable as (
    select
        *,
        bool_and(peak_memory_bytes is not null) over (partition by corpus, host, measure)
            as counts_memory,
        if(counts_memory, peak_memory_bytes, 0) as memory
    from points
)

select
    * exclude (memory),
    not exists (
        select 1 from comparable as other
        where
            (other.corpus, other.host, other.measure) = (this.corpus, this.host, this.measure)
            and other.wer_common <= this.wer_common
            and other.p95_s <= this.p95_s
            and other.memory <= this.memory
            and (other.wer_common, other.p95_s, other.memory)
            != (this.wer_common, this.p95_s, this.memory)
    ) as is_on_front
from comparable as this
