-- On which clips does even the best model fail? Their audio or reference may be wrong.
select
    corpus,
    clip_id,
    reference,
    ref_words,
    min(substitutions + deletions + insertions) as fewest_errors,
    first(hypothesis order by substitutions + deletions + insertions, model) as best_hypothesis
from {{ ref('clip_scores') }}
where status = 'ok' and ref_words > 0
group by corpus, clip_id, reference, ref_words
having fewest_errors > 0
order by fewest_errors / ref_words desc, clip_id asc
