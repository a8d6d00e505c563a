with models as (
    select * from {{ ref('int_scorecard_models') }}
),

evidence as (
    select * from {{ ref('int_finding_evidence') }}
    union all by name
    select * from {{ ref('int_switch_evidence') }}
),

density as (
    select * from {{ ref('int_edit_density') }}
),

members as (
    select
        corpus,
        model,
        true as in_panel
    from {{ ref('int_panels') }}
    where left_out = ''
),

with_text as (
    select distinct
        corpus,
        model
    from {{ ref('int_primary_scores') }}
    where pair_key is not null
),

-- Text that was normalised before it was saved cannot show conventions.
flattened as (
    select * from {{ ref('int_text_issues') }}
    where kind = 'already_normalized'
),

probes_run as (
    select
        *,
        'reference_errors' as probe
    from with_text
    semi join density using (corpus)
    union by name
    select
        with_text.*,
        'switch_rate' as probe
    from with_text
    anti join flattened
        on
            with_text.corpus = flattened.corpus
            and with_text.model = coalesce(flattened.model, with_text.model)
    union by name
    select
        corpus,
        model,
        'masked_recovery' as probe
    from {{ ref('int_masked_clips') }}
    union by name
    select
        corpus,
        model,
        probe
    from evidence
    where probe = 'audio_lift'
)

-- `level: reason`, by the first rule that applies. `findings` then lets probes support each other.
select
    corpus,
    model,
    probe,
    nullif(evidence.part, '') as part,
    coalesce(evidence.n, 0) as n,
    evidence.estimate,
    evidence.lo as lower_bound,
    evidence.over_controls_lo,
    evidence.over_held_out_lo,
    case
        when evidence.is_enough is not true then 'too_little_data: too few cases'
        when probe = 'reference_errors'
            then case
                when members.in_panel
                    then 'no_evidence: a panel member is not judged on its own edits'
                when lo <= min_accept_ref
                    then 'no_evidence: accept-ref is not clearly above the threshold'
                when density.edits_are_sparse
                    then 'no_evidence: edits are sparse, so it may be skill'
                when density.edit_source = 'corrections' and over_controls_lo > 0
                    then 'flagged: reproduces corrected errors more often than every control'
                when over_held_out_lo > 0
                    then 'flagged: reproduces errors more often than on the held-out corpus'
                else 'suggestive: reproduces what the panel takes for errors'
            end
        when probe = 'switch_rate'
            then case
                when lo <= chance then 'no_evidence: not clearly above chance in every arm'
                when is_across_corpora
                    then 'suggestive: follows spelling across corpora, where style may explain it'
                else 'flagged: follows spelling clip by clip within the corpus'
            end
        when probe = 'masked_recovery'
            then case
                when over_controls_lo > min_recovery_margin
                    then 'flagged: writes masked words more often than every control'
                when over_held_out_lo > min_recovery_margin
                    then 'flagged: writes masked words more often than on the held-out corpus'
                when lo > min_recovery then 'suggestive: writes masked words'
                else 'no_evidence: recovery is not clearly above the threshold'
            end
        when models.is_control then 'no_evidence: a control is not judged against controls'
        when over_controls_lo is null
            then 'too_little_data: no control was scored the same way on enough of these spans'
        when over_controls_lo <= 0 then 'no_evidence: lift is not clearly above every control'
        when over_held_out_lo > 0
            then 'flagged: lift is above every control, and above its own on the held-out corpus'
        else 'suggestive: lift is above every control'
    end as ruling
from probes_run
inner join models using (corpus, model)
left join evidence using (corpus, model, probe)
left join density using (corpus)
left join members using (corpus, model)
