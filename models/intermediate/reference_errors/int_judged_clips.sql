select distinct
    corpus,
    left_out,
    clip_key,
    ref_words,
    'panel' as edit_source
from {{ ref('int_voters') }}
union all
select
    corpus,
    '' as left_out,
    clip_key,
    ref_words,
    'corrections' as edit_source
from {{ ref('int_corrected_clips') }}
