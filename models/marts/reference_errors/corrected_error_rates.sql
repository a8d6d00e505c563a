with scores as (
    select * from {{ ref('int_corrected_scores') }}
),

error_rates as (
    select * from {{ ref('error_rates') }}
),

tallies as (
    select
        corpus,
        model,
        sum(ref_words)::bigint as corrected_ref_words,
        sum(word_errors)::bigint as corrected_word_errors,
        sum(word_errors) filter (is_common) / nullif(sum(ref_words) filter (is_common), 0)
            as corrected_wer_common
    from scores
    group by corpus, model
),

counts as (
    select
        *,
        word_errors as numerator,
        ref_words as denominator,
        word_errors as events
    from scores
),

intervals as (
    {{ asr_audit.bootstrap('counts', ['model']) }}
)

select
    tallies.*,
    corrected_word_errors / nullif(corrected_ref_words, 0) as corrected_wer,
    intervals.lo as corrected_wer_lo,
    intervals.hi as corrected_wer_hi,
    error_rates.wer,
    error_rates.rank,
    if(
        corrected_wer_common is null,
        null,
        rank() over (partition by corpus order by corrected_wer_common)
    ) as corrected_rank,
    error_rates.rank - corrected_rank as places_gained
from tallies
inner join error_rates using (corpus, model)
left join intervals using (corpus, model)
