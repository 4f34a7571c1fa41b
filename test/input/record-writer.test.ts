import { expect, test } from 'vitest';
import { KeyWords } from '../../shared/ingest/key-words.ts';
import { POST_FIELD, RECORD } from '../../shared/ingest/steps/bucket.ts';
import { RecordWriter } from '../../shared/ingest/steps/partitioner.ts';

test("a file in order of user does not leave a piece's room with every shard", () => {
  const writers = Array.from({ length: 40 }, () => new RecordWriter());
  const room = () => writers.reduce((sum, { texts, numbers }) => sum + texts.byteLength + numbers.byteLength, 0);
  const rooms = writers.map((writer) => {
    for (const each of writers) each.clear();
    for (let post = 0; post < 1000; post++)
      writer.begin(new KeyWords().setText('ann'), RECORD.post).text(POST_FIELD.textBytes, 'a few words of text');
    return room();
  });
  expect(Math.max(...rooms)).toBeLessThan(3 * rooms[0]);
});
