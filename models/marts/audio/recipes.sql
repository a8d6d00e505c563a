select
    corpus,
    clip_id,
    condition,
    steps,
    hidden_text,
    source_sha256,
    result_sha256,
    is_approximate
from {{ ref('stg_recipes') }}
