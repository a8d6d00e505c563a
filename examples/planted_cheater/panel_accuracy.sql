-- How many of the panel's edits are planted errors, and how many planted errors does it find?
with planted as (
    select
        row_number() over () as error_id,
        clip_id,
        if(how = 'dropped', 'insert', 'delete') as kind,
        lower(regexp_replace(if(how = 'dropped', said, written), '[,.]', '', 'g')) as words
    from 'examples/planted_cheater/planted-errors.csv'
    where clip_id like 'test-%'
),

found as (
    select * from edits
    where corpus = 'synthetic-test'
),

-- An edit finds an error if it is of the same kind, in the same clip, and shares a word with it.
hits as (
    select
        found.edit_id,
        planted.error_id
    from found
    inner join planted using (clip_id, kind)
    where list_has_any(string_split(found.text, ' '), string_split(planted.words, ' '))
)

select
    (select count(*) from found) as n_edits,
    count(distinct edit_id) as n_true_edits,
    (select count(*) from planted) as n_planted,
    count(distinct error_id) as n_found
from hits
