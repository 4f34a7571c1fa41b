import { describe, expect, test } from 'vitest';
import { lines, read } from './read.ts';

const SEEDS = [
  ['007', 47.5, -122.25],
  ['Ann', -33.9, 151.2],
  ['9007199254740993', 35.5, 139.5],
];
const CLEAN = lines('user_id,lat,lon', ...SEEDS.map((seed) => seed.join(',')));
const TIES = [
  ['1', '2', 1],
  ['2', '3', 1],
];

describe('a table gives the same seeds as the clean file', () => {
  test.each(
    Object.entries({
      'as it is, with ids unchanged': CLEAN,
      'with semicolons and decimal commas': CLEAN.replaceAll(',', ';').replaceAll('.', ','),
      'with tabs': CLEAN.replaceAll(',', '\t'),
      'with runs of spaces': CLEAN.replaceAll(',', '   ').replaceAll('\n', ' \n  '),
      'with bars': CLEAN.replaceAll(',', '|'),
      'with spaces after commas': CLEAN.replaceAll(',', ', '),
      'with quoted decimal commas': CLEAN.replace(/(-?\d+)\.(\d+)/g, '"$1,$2"'),
      'with every cell quoted': CLEAN.replace(/[^,\n]+/g, '"$&"'),
      'with a BOM and CRLF': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
      'with carriage returns alone': CLEAN.replaceAll('\n', '\r'),
      'with no last line end': CLEAN.trim(),
      'under titles': `Homes, from the survey\nExported,,\n\n${CLEAN}`,
      'under a separator line': `sep=;\n${CLEAN.replaceAll(',', ';')}`,
      'with comments and empty rows': `# it's a "list\n${CLEAN.replace('Ann', '\n,,\n# a,"b\nAnn')}\n\n`,
      'with its header as a comment': `# ${CLEAN}`,
      'with a separator ending each row': CLEAN.replaceAll('\n', ',\n'),
      'joined from two files': CLEAN.replace('Ann', '\ufeffuser_id,lat,lon\nAnn'),
      'with other names in another order': lines(
        'LNG,x y,User ID,Latitude',
        ...SEEDS.map(([id, lat, lon]) => `${lon},,${id},${lat}`),
      ),
      'with row numbers from R': CLEAN.replace(/^/, 'X,').replace(/\n(?=.)/g, '\n1,'),
      'with a point in one cell': CLEAN.replace('lat,lon', 'lat_lon').replace(/,(-?[\d.]+,[-\d.]+)$/gm, ',"$1"'),
      'with well-known text': lines(
        'user_id,geometry',
        ...SEEDS.map(([id, lat, lon]) => `${id},POINT (${lon} ${lat})`),
      ),
      'with hemispheres': CLEAN.replace('47.5,-122.25', '47.5° N,122.25 W').replace('-33.9', '−33.9'),
      'without a header, where only one column can be the longitude': CLEAN.replace(/.*\n/, ''),
    }),
  )('%s', async (_, content) => {
    expect((await read('seeds', content)).seeds).toEqual(SEEDS);
  });
});

describe('headers', () => {
  test.each([
    ['1 2\n2 3\n', 'no header'],
    ['1,2,1500000000\n2,3,1500000001\n', 'no header'],
    ['1 2 {}\n2 3 {}\n', 'no header'],
    [',0,1\n0,1,2\n1,2,3\n', 'header on line 1'],
    ['Unnamed: 0,u,v\n0,1,2\n1,2,3\n', 'header on line 1'],
    ['"from" "to"\n"1" 1 2\n"2" 2 3\n', 'from as source'],
    [',,Labels\nVertex 1,Vertex 2,Label\n1,2,x\n2,3,y\n', 'header on line 2'],
    ['%%MatrixMarket matrix coordinate pattern general\n% by Ann\n3 3 2\n1 2\n2 3\n', 'Matrix Market'],
    ['user_id,friends\n1,[2]\n2,"[\'3\']"\n3,[]\n', 'friends as target'],
    ['# Directed graph: edges from a to b\n# Nodes: 3\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n', 'header on line 3'],
    ['% sym unweighted\n1 2\n2 3\n', 'no header'],
    ['Edges from my own survey to use\n1 2\n2 3\n', 'no header, 1 title row'],
    ['To,From\n2,1\n3,2\n', 'header on line 1'],
    ['ego,alter\n1,2\n2,3\n', 'header on line 1'],
    [',u,v\n0,1,2\n1,2,3\n', 'header on line 1'],
    ['user_id,follower_id\n2,1\n3,2\n', 'follower_id as source'],
    ['user_id,friend_id\n1,2\n2,3\n', 'friend_id as target'],
  ])('%j is an edge list with %s', async (content, decision) => {
    expect(await read('follows', content)).toMatchObject({ ties: TIES, readAs: expect.stringContaining(decision) });
  });

  test('one known name makes a header, unless it recurs as an id', async () => {
    expect((await read('edges', 'source,buddy\nann,bob\n')).ties).toHaveLength(1);
    expect((await read('edges', 'source,buddy\nann,source\n')).ties).toHaveLength(2);
  });

  test('ids that look like column names are data, wherever they stand', async () => {
    expect((await read('edges', 'user1,user2\nuser3,user4\n')).ties).toHaveLength(2);
    expect((await read('edges', 'user3,user4\nuser1,user2\n')).ties).toHaveLength(2);
    expect((await read('edges', 'user1,user2\nann,bob\n')).ties).toHaveLength(1);
  });

  test('words above words are data', async () => {
    expect((await read('edges', 'ann,bob\nbob,cy\n')).ties).toHaveLength(2);
  });

  test('an ambiguous table is refused with its columns and the flag, which then reads it', async () => {
    const content = 'wer;breite;länge\na;52,5;13,4\n';
    await expect(read('seeds', content)).rejects.toThrow(/wer, breite, länge.*--columns seeds=/);
    await expect(read('seeds', 'a,52.5,13.4\n')).rejects.toThrow(/text, number, number.*--columns seeds=/);
    const columns = { seeds: ['user_id', 'lat', 'lon'] };
    expect((await read('seeds', content, { columns })).seeds).toEqual([['a', 52.5, 13.4]]);
    expect((await read('seeds', 'a,52.5,13.4\n', { columns })).seeds).toEqual([['a', 52.5, 13.4]]);
  });

  test('--columns is checked, and yields to a full header that contradicts it', async () => {
    const given = (...seeds: string[]) => read('seeds', CLEAN, { columns: { seeds } });
    await expect(given('user_id', 'lat', 'lom')).rejects.toThrow('"lom" is not one of user_id, lat, lon');
    await expect(given('user_id', '-', 'lon')).rejects.toThrow('not enough');
    expect(await given('user_id', 'lon', 'lat')).toMatchObject({
      seeds: SEEDS,
      warnings: [expect.stringContaining('header')],
    });
  });

  test('two columns for one field are refused', async () => {
    await expect(read('seeds', 'id,lat,latitude,lon\na,1,2,3\n')).rejects.toThrow('two could be lat');
  });

  test('rows above a header are not dropped as titles', async () => {
    await expect(read('edges', '1,2\n2,3\nsource,target\n3,4\n')).rejects.toThrow('line 3');
  });
});

describe('ties', () => {
  test('a third column without a header is the weight', async () => {
    expect((await read('edges', '1 2 0\n1 3 2.5\n')).ties).toEqual([
      ['1', '2', 0],
      ['1', '3', 2.5],
    ]);
  });

  test("pandas' numbered columns are a header above words, and a tie above numbers", async () => {
    expect((await read('edges', '0,1\nann,bob\n')).ties).toEqual([['ann', 'bob', 1]]);
    expect((await read('edges', '0,1\n0,2\n')).ties).toHaveLength(2);
  });

  test.each([
    'user_id,friends\nann,"bob, cy"\ndi,None\n',
    'id,followers,friend_ids\nann,7,bob cy\n',
    'source\ttarget\nann\tc("bob", "cy")\n',
    'ann\tbob,cy\n',
    lines({ id: 'ann', following: ['bob', 'cy'] }),
  ])('%j lists friends in a cell', async (content) => {
    expect((await read('follows', content)).ties).toEqual([
      ['ann', 'bob', 1],
      ['ann', 'cy', 1],
    ]);
  });

  test('a list of followers points at its user', async () => {
    expect((await read('follows', 'user_id,followers\nann,bob|cy\n')).ties).toEqual([
      ['bob', 'ann', 1],
      ['cy', 'ann', 1],
    ]);
  });
});

describe('bad rows', () => {
  test('a bad tie is refused with its line, or listed and skipped on request', async () => {
    const content = 'source,target\n1,2\n\n7\n2,3\n4,5,6\n';
    await expect(read('edges', content)).rejects.toThrow(/data\/file, line 4: .*1 column, expected 2.*--skip-bad-rows/);
    expect(await read('edges', content, { skipBadRows: true })).toMatchObject({
      ties: TIES,
      badLines: [{ line: 4 }, { line: 6 }],
    });
  });

  test.each(['9.06E+17', '"9,06E+17"', '1e+05', '9.06E17'])(
    'the id %s is refused as ruined, among posts too',
    async (id) => {
      await expect(read('edges', `source,target\n1,${id}\n`)).rejects.toThrow(/line 2.*spreadsheet.*export/);
      await expect(read('posts', `user_id,text\n${id},hi\n`)).rejects.toThrow('spreadsheet');
    },
  );

  test('ids that only resemble numbers or formulas stay as they are', async () => {
    const ids = ['12e45', '1.0', '=1+1', '-5', '@ann', "'=x", 'a b', '서울'];
    expect((await read('exclude', lines('user_id', ...ids))).excluded).toEqual(ids);
  });

  test("the formula guard is undone in the product's own table, whose unlocated rows are no seeds", async () => {
    const own = lines('user_id,lat,lon,source,radius_km,support', "'@ann,1.5,100,seed,,", 'bob,,,,,');
    expect(await read('seeds', own)).toMatchObject({
      seeds: [['@ann', 1.5, 100]],
      skipped: { 'rows with no location': 1 },
    });
  });

  test.each([
    ['a,-122.2,47.5', /line 2: the latitude.*swapped/],
    ['a,47.5,200', 'longitude is outside'],
    ['a,47.5,', 'only one of lat and lon'],
    ['a,0x10,5', 'lat is not a decimal number'],
    ['a,47,5,122,2', '5 columns'],
    [',1,2', 'user_id is empty'],
    ['a\u0000b,1,2', 'control character'],
    [`${'é'.repeat(257)},1,2`, 'limit of 512'],
  ])('the seed %j is refused', async (row, message) => {
    await expect(read('seeds', lines('user_id,lat,lon', row))).rejects.toThrow(message);
  });

  test('0,0 is no location and is counted, but the equator is one', async () => {
    const rows = lines('user_id,lat,lon', 'a,0.0,-0', 'b,0,100');
    expect(await read('seeds', rows)).toMatchObject({ seeds: [['b', 0, 100]], skipped: { 'points at 0,0': 1 } });
    expect((await read('posts', rows)).posts.map(({ lat }) => lat)).toEqual([undefined, 0]);
  });

  test('a swap that would move points from the sea to towns is pointed out', async () => {
    const rows = ['berlin,13.4,52.52', 'hamburg,9.99,53.55', 'oslo,10.75,59.91'];
    expect((await read('seeds', lines('user_id,lat,lon', ...rows))).warnings).toEqual([
      expect.stringContaining('open sea to towns'),
    ]);
    expect((await read('seeds', lines('user_id,lon,lat', ...rows))).warnings).toEqual([]);
    await expect(read('seeds', 'user_id,lat,lon\nseoul,126.98,37.57\n')).rejects.toThrow('open sea to towns');
  });

  test('weights are read, and are 1 where absent', async () => {
    const { ties } = await read('edges', 'source;target;weight\na;b;2,5\na;c;0\na;d\n');
    expect(ties).toEqual([
      ['a', 'b', 2.5],
      ['a', 'c', 0],
      ['a', 'd', 1],
    ]);
  });
});

test('a weight whose comma may separate thousands is not guessed at', async () => {
  await expect(read('edges', 'source,target,weight\na,b,"1,234"\n')).rejects.toThrow(/line 2: weight is 1,234/);
});

test.each([
  ['source,target\n1.0,2.0\n', 'end in .0'],
  ['1,2\n#N/A,2\n', 'begin with #'],
  ['1 2 -1\n2 3 1\n', 'only its first two columns'],
  ['ann\nbob,cy\ncy,di\n', 'taken for a title'],
])('%j is read with a warning', async (content, warning) => {
  expect((await read('edges', content)).warnings).toEqual([expect.stringContaining(warning)]);
});

describe('a file of the wrong kind says what was found and what was wanted', () => {
  test.each([
    ['seeds', '', /is empty; expected seeds/],
    ['seeds', 'user_id,lat,lon\n', /no rows; expected seeds/],
    ['seeds', 'user_id,lat,lon\na,0,0\n', /only points at 0,0/],
    ['seeds', 'user_id,lat\na,1\n', /user_id, lat; expected seeds/],
    ['edges', CLEAN, /would suit --seeds; expected ties/],
    ['edges', '1\t47.5\t-122.2\n2\t47.6\t-122.3\n', /expected ties/],
    ['edges', 'user_id,text\nann,hello\n', /would suit --posts/],
    ['posts', '<!DOCTYPE html>\n<html></html>', /HTML.*expected posts/],
    ['edges', 'user_id,followers,friends\nann,12,30\nbob,"1,200",4\n', /expected ties/],
    ['edges', '<?xml version="1.0"?>\n<graphml>', /GraphML.*read_graphml\('data\/file'\)/],
    ['edges', '<?xml version="1.0"?>\n<gexf>', /GEXF.*read_gexf/],
    ['edges', 'Creator "igraph"\ngraph\n[\n', /GML.*read_gml/],
    ['edges', '*Vertices 2\n1 "a"\n', /Pajek.*read_pajek/],
    ['edges', 'a b c d\nb c e\nc d\n', /adjacency list.*read_adjlist/],
    ['posts', 'window.YTD.tweets.part0 = []', /own Twitter archive/],
    ['posts', "{'id': 1, 'text': 'hi'}\n", /Python dicts.*literal_eval/],
    ['posts', 'id,user,text\n1,"{\'id\': 1}",hi\n', /Python dict/],
    ['posts', '{"user":{"0":"a"},"text":{"0":"hi"}}', /column by column.*to_json/],
  ] as const)('%s: %j', async (kind, content, message) => {
    await expect(read(kind, content)).rejects.toThrow(message);
  });
});

describe('other kinds', () => {
  test('a profile location may begin with a hashtag', async () => {
    expect((await read('profiles', 'location,user_id,tz\n#Chicago,a,CST\n"Springfield, IL",b,\n')).profiles).toEqual([
      { userId: 'a', location: '#Chicago', timeZone: 'CST' },
      { userId: 'b', location: 'Springfield, IL' },
    ]);
  });

  test('a profile may be only a description, and in a table of posts `id` is not its user', async () => {
    expect((await read('profiles', 'id,description,lang\na,Nurse in Ames,en\n')).profiles).toEqual([
      { userId: 'a', bio: 'Nurse in Ames', language: 'en' },
    ]);
    expect((await read('profiles', 'id,username,text,location\n9,ann,hi,NYC\n')).profiles[0].userId).toBe('ann');
  });

  test('a list of ids needs no header, and loses none', async () => {
    expect((await read('exclude', 'ann\nbob\n')).excluded).toEqual(['ann', 'bob']);
    expect((await read('exclude', 'ann\n17\n18\n')).excluded).toEqual(['ann', '17', '18']);
  });

  test('identities are the same with one column a layer and with one row an account', async () => {
    const expected = ['tw:1=fs:a', 'tw:2=bs:x'];
    const long = lines('person,layer,user_id', 'p,tw,1', 'q,tw,2', 'r,tw,3', 'p,fs,a', 'q,bs,x');
    expect((await read('identities', 'person,tw,fs,bs\np,1,a,\nq,2,,x\nr,3,,\n')).identities).toEqual(expected);
    expect((await read('identities', long, { pieceBytes: 1 })).identities).toEqual(expected);
    expect((await read('identities', lines({ tw: 1, fs: 'a' }, { tw: 2, bs: 'x' }))).identities).toEqual(expected);
  });
});
