import { ERASED_FILE } from '../../shared/erasure/exclusions.ts';

/** In a folder of format 1, it says that `erased.jsonl` has been seen and must not be missing. */
export const HAS_ERASED_MARK = 'lookup/has-erased';
/** Both exist only while erased people are being taken out of the files, or if that was interrupted. */
export const [ERASING_LOCK, ERASING_DRAFTS] = ['.erasing.lock', '.erasing'];

/** All that erasing leaves in a run folder. */
export const ERASURE_FILES = [ERASED_FILE, HAS_ERASED_MARK, ERASING_LOCK, ERASING_DRAFTS];
