-- S + D can never exceed the number of reference words.
select * from {{ ref('int_scores') }}
where substitutions + deletions > ref_words
