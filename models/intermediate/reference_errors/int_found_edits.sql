with edits as (
    select * from {{ ref('int_described_edits') }}
),

reviews as (
    select * from {{ ref('stg_reviews') }}
)

select edits.* replace (coalesce(reviews.decision, edits.decision) as decision)
from edits
left join reviews on edits.case_id = reviews.edit_id
