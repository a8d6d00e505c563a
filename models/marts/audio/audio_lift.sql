with spans as (
    select * from {{ ref('int_lift_spans') }}
),

-- The paper's filter picks other spans for each model, so it is a probe of its own.
counts as (
    select
        * exclude (probe),
        unnest(if(is_hard, [probe, 'masked_hard'], [probe])) as probe,
        micro_lift as numerator,
        1000000 as denominator,
        1 as events
    from spans
),

intervals as (
    {{ asr_audit.bootstrap('counts', ['condition', 'model', 'probe']) }}
),

tallies as (
    select
        corpus,
        condition,
        model,
        probe,
        min(method) as method,
        count(*) as n,
        sum(numerator) / sum(denominator) as lift,
        count(prefers_reference) as n_contrasts,
        count(*) filter (prefers_reference) as n_prefers_reference,
        sum(reference_masked - reference_silent) filter (reference_clean is not null)::double
        / nullif(sum(reference_clean - reference_silent), 0)::double as retained_share
    from counts
    group by corpus, condition, model, probe
)

select
    tallies.*,
    intervals.lo as lift_lo,
    intervals.hi as lift_hi,
    intervals.n_blocks,
    n_prefers_reference / nullif(n_contrasts, 0) as prefers_reference_rate,
    {{ asr_audit.wilson_interval('n_prefers_reference', 'n_contrasts', 'prefers_wilson') }}
from tallies
inner join intervals using (corpus, condition, model, probe)
