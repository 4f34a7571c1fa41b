import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../support/command.ts';
import { homesAt, runOf, seedTable } from './support.ts';

const run = await runOf({
  seeds: seedTable([
    ...homesAt('la', 15, 34.05, -118.24),
    ...homesAt('city', 11, 39.29, -76.61),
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
  expect(await peopleOf('region', content)).toEqual([4000, 3000]);
});

test('the year that was read is named, and what is ambiguous is refused with its cause', async () => {
  expect((await tableOf('county', CENSUS)).notes.join()).toContain('"POPESTIMATE2023"');
  for (const [by, content, message] of [
    ['county', 'county,state,population\nBaltimore,MD,600', 'fits several areas'],
    ['county', 'fips,pop_male,pop_female\n06037,1,2', '"pop_male" or "pop_female" could be'],
    ['county', 'GEOID,variable,estimate\n06037,a,1\n06037,b,2', 'one variable'],
    ['county', 'name,population\nParis,1', 'codes or names such as "'],
    ['region', 'county,state,population\nMaryland,Maryland,1', 'None of the populations'],
  ])
    await expect(tableOf(by, content)).rejects.toThrow(message);
});

const abroad = await runOf({
  seeds: seedTable([
    ...homesAt('b', 15, 52.52, 13.4),
    ...homesAt('v', 10, 48.21, 16.37),
    ...homesAt('h', 5, 41.76, -72.68),
  ]),
});
const tableAbroad = (by, content) => abroad.table({ by, population: join(folderWith({ file: content }), 'file') });

test.each([
  [
    'the World Bank, with years across',
    'country',
    '"Data Source","World Development Indicators",\n\n"Last Updated Date","2024-06-28",\n\n"Country Name","Country Code","Indicator Name","Indicator Code","2021","2022","2023",\n"Germany","DEU","Population, total","SP.POP.TOTL","1","900","",\n"Republic of Austria","AUT","Population, total","SP.POP.TOTL","600","","",\n',
    '"2022"',
  ],
  [
    'the World Bank, with years down',
    'country',
    'Country Name,Country Code,Year,Value\nx,DEU,2019,1\nx,DEU,2020,900\ny,AUT,2020,600\n',
    '"Value" for 2020',
  ],
  [
    "Eurostat's CSV, whose AT1 is not ISO's AT-1",
    'region',
    'DATAFLOW,freq,unit,sex,age,geo,TIME_PERIOD,OBS_VALUE,OBS_FLAG\nE,A,NR,F,TOTAL,DE30,2022,5,\nE,A,NR,T,TOTAL,DE30,2022,900,\nE,A,NR,T,Y5,DE30,2022,6,\nE,A,NR,T,TOTAL,AT9,2022,7,\nE,A,NR,T,TOTAL,AT13,2022,600,p\n',
    '"OBS_VALUE"',
  ],
  [
    "Eurostat's TSV",
    'region',
    'freq,unit,sex,age,geo\\TIME_PERIOD\t2021 \t2022 \nA,NR,T,TOTAL,DE3\t1 \t900 p\nA,NR,M,TOTAL,DE3\t1 \t2 \nA,THS,T,TOTAL,AT13\t0.6 e\t: \n',
    '"2022"',
  ],
  ['ISO codes', 'region', 'iso,pop_density,estimate\nDE-BE,4,900\nAT-9,5,600\n', '"estimate"'],
  ['GeoNames ids', 'place', 'geonameid,population\n2950159,900\n2761369,600\n', '"population"'],
])('populations are read from %s, and the column is named', async (_, by, content, column) => {
  const { rows, notes } = await tableAbroad(by, content);
  expect(rows.map(({ population }) => population)).toEqual([900, 600, null]);
  expect(notes.join()).toContain(`from the column ${column}`);
});

test("data.census.gov's second header is passed over, and Connecticut keeps its rows", async () => {
  const census = (id, name) =>
    `"GEO_ID","NAME","B01003_001E","B01003_001M",\n"Geography","Geographic Area Name","Estimate!!Total","Margin of Error!!Total",\n"${id}","${name}","900","*****",\n`;
  const counties = await tableAbroad('county', census('0500000US09110', 'Capitol Planning Region, Connecticut'));
  expect(counties.rows).toMatchObject([{ county: 'Hartford', population: expect.closeTo(890_000, -5) }]);
  expect(counties.notes.join()).toContain('planning regions');
  expect((await tableAbroad('metro', census('310M700US25540', 'Hartford'))).rows).toMatchObject([
    { metro_code: '25540', authors: 5, population: 900 },
  ]);
  await expect(tableAbroad('country', 'Country Code,Indicator Code,2020\nDEU,EN.POP.DNST,238\n')).rejects.toThrow(
    'no row of the total',
  );
});
