models:
  - name: error_rates
    description: >
      One row per corpus and model: error rates from pooled counts, with coverage.
    columns:
      - name: corpus
        data_type: varchar
        description: The test set.
      - name: model
        data_type: varchar
        description: The recogniser.
      - name: n_expected
        data_type: bigint
        description: Clips in the manifest that are not excluded.
      - name: n_scored
        data_type: bigint
        description: Clips with status ok.
      - name: ref_words
        data_type: bigint
        description: Normalised reference words; the denominator of WER.
      - name: substitutions
        data_type: bigint
        description: Reference words replaced, as RapidFuzz and jiwer count them.
      - name: deletions
        data_type: bigint
        description: Reference words left out.
      - name: insertions
        data_type: bigint
        description: Words added, on clips whose reference is not empty.
      - name: ref_chars
        data_type: bigint
        description: Normalised reference characters; the denominator of CER.
      - name: char_errors
        data_type: bigint
        description: Levenshtein distance in characters.
      - name: silence_insertions
        data_type: bigint
        description: Words written on clips whose normalised reference is empty.
      - name: n_empty_references
        data_type: bigint
        description: Scored clips whose normalised reference is empty.
      - name: wer_common
        data_type: double
        description: WER on the clips that all ranked models completed.
      - name: normalizer
        data_type: varchar
        description: The normaliser behind these figures.
      - name: coverage
        data_type: double
        description: n_scored / n_expected.
      - name: wer
        data_type: double
        description: "(S + D + I) / ref_words, from pooled counts. It can exceed 1."
      - name: cer
        data_type: double
        description: char_errors / ref_chars.
      - name: rank
        data_type: bigint
        description: Place by wer_common. NULL under min_coverage.
