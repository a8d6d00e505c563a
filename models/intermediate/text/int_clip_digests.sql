with clips as (
    select * from {{ ref('int_clips') }}
)

select
    corpus,
    bit_xor({{ asr_audit.row_key('clips') }}) as clips_digest
from clips
group by corpus
