with models as (
    select * from {{ ref('int_scorecard_models') }}
),

-- Of a probe's families or masks, the one with the highest level speaks, then the largest.
strongest as (
    select
        *,
        split_part(ruling, ': ', 1) as own_level,
        split_part(ruling, ': ', 2) as own_reason
    from {{ ref('int_own_findings') }}
    qualify row_number() over (
        partition by corpus, model, probe
        order by
            list_position(['flagged', 'suggestive', 'no_evidence'], own_level) asc nulls last,
            n desc,
            part asc
    ) = 1
),

supported as (
    select
        *,
        own_level = 'suggestive'
        and probe in ('reference_errors', 'audio_lift')
        and count(*) filter (own_level in ('suggestive', 'flagged')) over (
            partition by corpus, model
        ) > 1 as is_supported
    from strongest
),

every_probe as (
    select
        corpus,
        model,
        unnest(['reference_errors', 'switch_rate', 'masked_recovery', 'audio_lift']) as probe
    from models
)

select
    corpus,
    model,
    probe,
    if(is_supported, 'flagged', coalesce(own_level, 'not_run')) as level,
    own_reason || if(is_supported, ', and another probe is at least suggestive', '') || if(
        own_level in ('suggestive', 'flagged') and over_held_out_lo <= 0,
        '; but not clearly more than on the held-out corpus',
        ''
    ) as reason,
    part,
    n,
    estimate,
    lower_bound,
    over_controls_lo,
    over_held_out_lo
from every_probe
left join supported using (corpus, model, probe)
