{{ config(meta={'wakes_on': 'rows'}) }}

select
    corpus,
    clip_key,
    ref_words
from {{ ref('int_scores') }}
anti join {{ ref('int_panels') }} using (corpus)
where purpose = 'correction' and ref_words > 0
