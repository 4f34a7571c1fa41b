import type { InputKind } from '../records.ts';

// The names under which each field is known, as `simplify` leaves them, best first. A field's own name always counts.
// Names within one string rank the same, so a table may have only one of them for a field that it cannot do without.

const USER = [
  ...['useridstr authoridstr', 'userid', 'authorid', 'uid accountid did fromuserid', 'authordid userdid'],
  ...['ownerid posterid senderid creatorid memberid', 'user', 'author account'],
];
const HANDLE = [
  ...['screenname userscreenname', 'authorusername', 'username handle', 'authorhandle userhandle authorscreenname'],
  ...['userusername', 'fromusername', 'twitterhandle', 'ownerusername', 'acct accountacct', 'fromuser'],
];
/** Names for people that are neither ids nor surely handles. They serve where a table of posts has nothing better. */
const AUTHOR = ['authorname', 'poster', 'sender', 'owner', 'creator', 'nickname'];
const KEY = ['idstr', 'id'];
const ANY_USER = [...USER, ...KEY, 'nodeid node', ...HANDLE];
const LOCATION = ['profilelocation userlocation authorlocation userreportedlocation', 'location'];

/** Each of the first words followed by each of the second. `-` stands for none. */
const joined = (heads: string, tails: string): string =>
  heads
    .split(' ')
    .flatMap((head) => tails.split(' ').map((tail) => `${head}${tail}`.replaceAll('-', '')))
    .join(' ');

// A column that points at another post is named by the relation, and then by what it holds of that post.
const ITEM = '- status post tweet comment';
const REPLY = joined('inreplyto replyto repliedto replyingto replied parent replyparent recordreplyparent', ITEM);
const QUOTE = joined('quote quoted', ITEM);
const REPOST = joined('retweet retweeted', ITEM);
const userIds = (relation: string): string[] =>
  ['useridstr', 'userid accountid uid did authordid userdid', 'authorid'].map((tails) => joined(relation, tails));
const handles = (relation: string): string[] =>
  [joined('- user author', 'screenname handle username acct sn'), 'user author'].map((tails) =>
    joined(relation, tails),
  );
const posts = (relation: string): string[] => ['uri', 'idstr', 'id', 'url -'].map((tails) => joined(relation, tails));

const PROFILE = {
  screen_name: HANDLE,
  location: LOCATION,
  time_zone: ['timezone usertimezone tz fromusertimezone'],
  bio: [
    'userdescription authordescription profiledescription userprofiledescription fromuserdescription userbio authorbio',
    ...['bio biography', 'description about'],
  ],
  language: ['lang language', 'tweetlanguage postlanguage languageguess langs'],
  community: ['subreddit subredditname', 'community', 'instance'],
  // What its user asks for: see `Signs`.
  noindex: ['accountnoindex usernoindex'],
  labels: ['authorlabels userlabels'],
};

const POINT = {
  lat: [
    ...['lat latitude', 'homelat homelatitude geolat geolatitude latdeg'],
    ...['coordinateslat coordinateslatitude locationlat locationlatitude', 'y'],
  ],
  lon: [
    ...['lon lng long longitude', 'homelon homelng homelongitude geolon geolng geolong geolongitude londeg'],
    ...['coordinateslon coordinateslng coordinateslongitude locationlon locationlng locationlongitude', 'x'],
  ],
  // A point in one cell, whose order the name gives or leaves open.
  lat_lon: ['latlon latlng latlong latitudelongitude geocoords'],
  lon_lat: ['lonlat lnglat longlat longitudelatitude coordscoords coordinatescoordinates geometry geom wkt'],
  point: ['coordinates coords coordinate', 'geocoordinates geolocation geopoint gps point', 'geo'],
};

const POSTS = {
  user_id: [...USER, ...HANDLE, ...AUTHOR, ...KEY],
  ...POINT,
  text: ['fulltext', 'text', 'tweettext posttext', 'tweet content message caption body', 'rawcontent selftext', 'post'],
  post_id: ['postid tweetid statusid', ...KEY],
  created_at: [
    'createdat',
    'timestamp datetime checkintime tweettime',
    'createdutc timestamputc',
    'date created',
    'time',
  ],
  app: ['app', 'source client tweetclientname', 'sourcelabel sourcename statussource'],
  ...PROFILE,
  /** Stands in for `text` where it is filled. */
  long_text: ['extendedtweetfulltext notetweettext'],
  /** Goes before `text`. */
  headline: [],
  edited_at: [],
  /** The ids of the post's versions, oldest first. */
  version_ids: [],
  /** The zone in which `created_at` is written. */
  utc_offset_of_time: [],
  place_name: ['placefullname', 'placename'],
  place_type: ['placetype placeplacetype'],
  place_box: ['bboxcoords placecoordinates placeboundingboxcoordinates placeboundingbox placebbox boundingbox bbox'],
  is_repost: ['isretweet isrepost isrt isreblog', 'tweettype'],
  repost_user_id: userIds(REPOST),
  repost_user: handles(REPOST),
  quote_user_id: userIds(QUOTE),
  quote_user: handles(QUOTE),
  reply_user_id: userIds(REPLY),
  reply_user: handles(REPLY),
  /** The id or the address of the post that is replied to, or quoted. */
  parent_id: posts(REPLY),
  quote_id: [...posts(QUOTE), 'quotes embedrecorduri'],
  /** The post that began the thread, and its author. */
  thread_id: [],
  thread_user: [],
  /** The post's own URL or `at://` address. */
  post_url: [],
  mention_ids: ['mentionsuserid mentionedids'],
  mention_names: ['mentionsscreenname mentionednames'],
  visibility: ['subreddittype'],
  is_protected: ['protected userprotected authorprotected'],
  was_deleted: ['wasdeletedlater metawasdeletedlater'],
  is_bot: ['accountbot'],
};

const SEEDS = {
  user_id: ANY_USER,
  ...POINT,
  // These three are of an earlier run's table.
  source: [],
  radius_km: [],
  layer: [],
};

const TIES = {
  source: [
    'source sourceid src from fromid fromnodeid fromuser fromuserid sourceuser sourceuserid follower followerid',
    'user1 userid1 user1id usera node1 id1 ego srcid sourcenode fromnode vertex1 v1 x1',
  ],
  target: [
    'target targetid dst dest destination to toid tonodeid touser touserid targetuser targetuserid followee followeeid',
    'followed followedid following followingid friend friendid',
    'user2 userid2 user2id userb node2 id2 alter dstid targetnode tonode vertex2 v2 x2',
  ],
  weight: ['weight', 'edgeweight', 'count'],
  user_id: USER,
};

/** Columns that list a user's ties. Under the same names, tables of users count them. */
export const TIE_LISTS = {
  target:
    'friends friendids friendsids friendlist following followings followingids followees follows neighbors neighbours',
  source: 'followers followerids followersids',
};

export type Field = keyof typeof POSTS | keyof typeof SEEDS | keyof typeof TIES | 'person';

export const VOCABULARY: Record<InputKind, Partial<Record<Field, readonly string[]>>> = {
  posts: POSTS,
  edges: TIES,
  follows: TIES,
  seeds: SEEDS,
  truth: SEEDS,
  profiles: { user_id: ANY_USER, ...PROFILE },
  exclude: { user_id: ANY_USER, screen_name: HANDLE },
  identities: { person: ['person personid'], layer: ['layer platform'], user_id: ANY_USER },
};
