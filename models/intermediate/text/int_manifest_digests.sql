-- Paths stay out of the digest, so that it is the same on every machine.
select
    corpus,
    coalesce(min(published_digest), sha256(string_agg(sha256(to_json(struct_pack(
        clip_id, reference, speaker, split, language, recording_condition, duration_s,
        sample_rate, audio_sha256, source, revision, licence, excluded_reason
    ))), '' order by clip_id))) as manifest_digest
from {{ ref('int_manifest') }}
group by corpus
