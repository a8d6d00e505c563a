select
    corpus,
    clip_id,
    word_index,
    word,
    start_s,
    end_s,
    confidence,
    run_record ->> 'engine_resolved' as aligner
from {{ ref('stg_word_times') }}
semi join {{ ref('int_clips') }} using (corpus, clip_id)
where word is not null
