import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../support/command.ts';
import { homesAt, runOf, seedTable } from './support.ts';

const run = await runOf({
  seeds: seedTable([
    ...homesAt('la', 8, 34.05, -118.24),
    ...homesAt('city', 7, 39.29, -76.61),
    ...homesAt('towson', 6, 39.42, -76.6),
  ]),
});
const tableOf = (by, content) => run.table({ by, population: join(folderWith({ file: content }), 'file') });
const peopleOf = async (by, content) => (await tableOf(by, content)).rows.map(({ population }) => population);

const CENSUS = `SUMLEV,REGION,STATE,COUNTY,STNAME,CTYNAME,ESTIMATESBASE2020,POPESTIMATE2022,POPESTIMATE2023,NPOPCHG2023
040,4,06,000,California,California,1,2,4000,3
050,4,06,037,California,Los Angeles County,1,2,900,3
050,4,35,013,New Mexico,Doña Ana County,1,2,50,3
040,3,24,000,Maryland,Maryland,1,2,3000,3
050,3,24,005,Maryland,Baltimore County,1,2,800,3
050,3,24,510,Maryland,Baltimore city,1,2,600,3`;

test.each([
  'FIPS,Population\n"Los Angeles, CA",900\n24510,600\n24005,800',
  'fips,pop\n6037,900\n24510.0,600\n24005,800',
  'name,population\n"Los Angeles County, California",900\n"Baltimore city, Maryland",600\n"Baltimore County, Maryland",800',
  'county,state,population\nLos Angeles,CA,900\nBaltimore City,MD,600\nBaltimore County,Maryland,800\nLos Angeles,TX,1',
  'state_fips,county_fips,population\n6,37,900\n24,510,600\n24,5,800',
  'GEOID,NAME,variable,estimate,moe\n06037,a,B01003_001,900,NA\n0500000US24510,b,B01003_001,600,NA\n24005,c,B01003_001,800,NA',
  CENSUS,
  Buffer.from(CENSUS, 'latin1'),
])('counties are read from %s', async (content) => {
  expect(await peopleOf('county', content)).toEqual([900, 600, 800]);
});

test.each([
  'state,population\n6,"4,000"\n24,3000',
  'id,state,population\n24,California,4000\n6,Maryland,3000',
  'STATE,NAME,POPESTIMATE2023\n00,United States,9\n06,California,4000\n24,Maryland,3000',
  CENSUS,
])('states are read from %s', async (content) => {
  expect(await peopleOf('region', content)).toEqual([3000, 4000]);
});

test('the year that was read is named, and what is ambiguous is refused with its cause', async () => {
  expect((await tableOf('county', CENSUS)).notes.join()).toContain('"POPESTIMATE2023"');
  for (const [by, content, message] of [
    ['county', 'county,state,population\nBaltimore,MD,600', 'fits several areas'],
    ['county', 'fips,pop_male,pop_female\n06037,1,2', '"pop_male" or "pop_female" could be'],
    ['county', 'GEOID,variable,estimate\n06037,a,1\n06037,b,2', 'one variable'],
    ['county', 'name,population\nParis,1', 'such as "06037"'],
    ['region', 'county,state,population\nMaryland,Maryland,1', 'None of the populations'],
  ])
    await expect(tableOf(by, content)).rejects.toThrow(message);
});
