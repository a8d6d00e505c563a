-- Whose WER rises from a benchmark to its held-out corpus? (Compare models: corpora differ too.)
select
    corpora.held_out_for as benchmark,
    held.corpus as held_out,
    held.model,
    bench.wer as benchmark_wer,
    bench.wer_lo as benchmark_lo,
    bench.wer_hi as benchmark_hi,
    bench.ref_words as benchmark_words,
    held.wer as held_out_wer,
    held.wer_lo as held_out_lo,
    held.wer_hi as held_out_hi,
    held.ref_words as held_out_words
from {{ ref('corpora') }} as corpora
inner join {{ ref('error_rates') }} as held on corpora.corpus = held.corpus
inner join {{ ref('error_rates') }} as bench
    on corpora.held_out_for = bench.corpus and held.model = bench.model
order by held.wer - bench.wer desc
