import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import fc from 'fast-check';
import { GaruWasm, initSync } from 'garu-ko/pkg/garu_wasm.js';
import { expect, test } from 'vitest';
import { koreanNouns } from '../../shared/words/korean.ts';

const fileOf = (name) => readFileSync(createRequire(import.meta.url).resolve(`garu-ko/${name}`));

const NOUNS = '서울 부산 제주 해운대 학교 커피 여행 바다 친구 날씨 맛집 사진 시장 공원 가족 주말 운동 공부'.split(' ');
const ENDINGS = ['', ...'에서 까지 도 만 에는 입니다 했다 하는 하고 보다 처럼 이었어요 한다 합니다'.split(' ')];
const VERBS = '간다 갔어요 먹었다 예쁜 만날 좋아요 기다립니다 걸어서 보고싶다 가볼만한곳'.split(' ');

test("finds nearly the nouns that garu-ko's own analyser does, in compounds with particles and in verbs", () => {
  initSync({ module: fileOf('pkg/garu_wasm_bg.wasm') });
  const garu = new GaruWasm(fileOf('models/base.gmdl'));
  const nouns = fc.array(fc.constantFrom(...NOUNS), { minLength: 1, maxLength: 3 });
  const runs = fc
    .sample(fc.tuple(nouns, fc.constantFrom(...ENDINGS, ...VERBS)), { seed: 1, numRuns: 1000 })
    .map(([parts, ending]) => parts.join('') + ending)
    .concat(VERBS);
  const theirs = (run) => garu.analyze(run).tokens.flatMap(({ pos, text }) => (/^NN[GP]$/.test(pos) ? text : []));
  const differing = runs.filter((run) => `${koreanNouns(run)}` !== `${theirs(run)}`);
  expect(differing.length / runs.length, `${differing}`).toBeLessThan(0.01);
});

test('any run of syllables gives whole syllables', () => {
  const syllable = fc.oneof(
    fc.integer({ min: 0xac00, max: 0xd7a3 }).map((code) => String.fromCharCode(code)),
    fc.constantFrom(...[...NOUNS, ...ENDINGS, ...VERBS].join('')),
  );
  const givesSyllables = fc.property(fc.string({ unit: syllable, minLength: 1, maxLength: 24 }), (run) => {
    for (const noun of koreanNouns(run)) expect(noun).toMatch(/^[가-힣]+$/);
  });
  fc.assert(givesSyllables, { seed: 1, numRuns: 3000 });
});
