select
    corpus,
    clip_id,
    reference,
    reference_normalized,
    corrected_reference,
    n_applied
from {{ ref('int_corrected_references') }}
