with scores as (
    select * from {{ ref('int_ranked_scores') }}
),

settings as (
    select * from {{ ref('stg_settings') }}
),

tallies as (
    select
        corpus,
        model,
        count(*) as n_expected,
        count(*) filter (status = 'ok') as n_scored,
        {% for count in [
            'ref_words', 'substitutions', 'deletions', 'insertions', 'ref_chars', 'char_errors',
            'silence_insertions'
        ] %}
            coalesce(sum({{ count }}), 0)::bigint as {{ count }},
        {% endfor %}
        count(*) filter (ref_words = 0) as n_empty_references,
        sum(word_errors) filter (is_common) / nullif(sum(ref_words) filter (is_common), 0)
            as wer_common
    from scores
    group by corpus, model
)

select
    tallies.*,
    settings.normalizer,
    n_scored / n_expected as coverage,
    (substitutions + deletions + insertions) / nullif(ref_words, 0) as wer,
    char_errors / nullif(ref_chars, 0) as cer,
    if(wer_common is null, null, rank() over (partition by corpus order by wer_common)) as rank
from tallies
inner join settings using (corpus)
