import type { UserAttribute } from '../../../users/attributes.ts';
import { ATTRIBUTES, distinctAttributes } from '../../../users/attributes.ts';
import type { Point } from '../../../users/homes.ts';
import { distinctPosts, type OwnPost } from '../../../users/own-post.ts';
import { ATTRIBUTE_FIELD, DELETION_FIELD, HOME_FIELD, RECORD } from './bucket.ts';
import type { Gathered } from './gather.ts';

/** All that the records say of one user. */
export interface UserRecords {
  /** Distinct, undeleted, in canonical order. */
  readonly posts: readonly OwnPost[];
  /** Copies and deleted posts that were dropped. */
  readonly postsDropped: number;
  readonly seeds: readonly Point[];
  readonly truths: readonly Point[];
  /** Distinct, and in an order that does not depend on the input's. */
  readonly attributes: readonly UserAttribute[];
}

const decoder = new TextDecoder();

export function readUserRecords(gathered: Gathered, records: Int32Array, start: number, end: number): UserRecords {
  const all: OwnPost[] = [];
  const seeds: Point[] = [];
  const truths: Point[] = [];
  const attributes: UserAttribute[] = [];
  const deleted: number[] = [];
  for (let at = start; at < end; at++) {
    const record = records[at];
    const type = gathered.recordTypes.values[record];
    if (type === RECORD.post || type === RECORD.embeddedPost) all.push(gathered.post(record));
    else if (type === RECORD.seed || type === RECORD.truth) {
      (type === RECORD.seed ? seeds : truths).push({
        lat: gathered.number(record, HOME_FIELD.lat),
        lon: gathered.number(record, HOME_FIELD.lon),
      });
    } else if (type === RECORD.attribute) {
      const text = decoder.decode(gathered.text(record, gathered.number(record, ATTRIBUTE_FIELD.textBytes)));
      attributes.push({ name: ATTRIBUTES[gathered.number(record, ATTRIBUTE_FIELD.kind)], text });
    } else if (type === RECORD.deletion) deleted.push(gathered.number(record, DELETION_FIELD.post));
  }
  const posts = all.length === 0 ? all : distinctPosts(all, new Set(deleted));
  return { posts, postsDropped: all.length - posts.length, seeds, truths, attributes: distinctAttributes(attributes) };
}
