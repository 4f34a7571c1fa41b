import type { Field } from './table/vocabulary.ts';

/** One tool's layout of posts. It serves for delimited text, JSON and Parquet alike. */
export interface Collector {
  readonly name: string;
  /** Names that are particular to it. A file must have all those in any one string. */
  readonly signs: readonly string[];
  /**
   * Where each field is: the first of these columns, or of these paths in JSON, that is there. An empty string keeps a
   * column from being read for what its name suggests. In a table, other fields are found by their usual names.
   */
  readonly fields: Partial<Record<Field, string>>;
  /** The paths of the posts that it quotes or reposts, which have the same layout. */
  readonly embedded?: string;
  /** Beside a place, its point may be no more than a corner of that place's box. */
  readonly pointMayBeCorner?: true;
  /** What its own words for an empty cell are. */
  readonly missing?: readonly string[];
  /** Removed from ids. */
  readonly idPrefix?: RegExp;
  /** Added to `post_id`, to match `parent_id`. */
  readonly postIdPrefix?: string;
  readonly isReddit?: true;
}

const REDDIT = {
  isReddit: true,
  missing: ['[deleted]', '[removed]', 'false', 'False', 'true', 'True'],
} as const;
const REDDIT_FIELDS = {
  ...{ user_id: 'author', screen_name: 'author', post_id: 'comment_id id', created_at: 'created_utc' },
  ...{ edited_at: 'edited', community: 'subreddit', bio: 'author_flair_text' },
  ...{ visibility: 'subreddit_type', was_deleted: '_meta.was_deleted_later was_deleted_later' },
};

/** The path of a user's value within a post of X's own web client. */
const xUser = (...paths: string[]): string => paths.map((path) => `core.user_results.result.${path}`).join(' ');
const xInner = (key: string, path: string): string => `${key}.result.${path} ${key}.result.tweet.${path}`;
const [X_REPOSTED, X_QUOTED] = ['legacy.retweeted_status_result', 'quoted_status_result'];

const FOURCAT_FIELDS = {
  user_id: 'author_id',
  screen_name: 'author',
  lon_lat: 'long_lat',
  created_at: 'unix_timestamp',
};

export const COLLECTORS: readonly Collector[] = [
  {
    name: 'snscrape',
    signs: ['renderedContent', 'rawContent', 'mentionedUsers'],
    fields: {
      ...{ user_id: 'user.id', screen_name: 'user.username', location: 'user.location' },
      ...{
        bio: 'user.rawDescription user.description',
        post_id: 'id',
        created_at: 'date',
        text: 'content rawContent',
        long_text: 'rawContent',
      },
      ...{ app: 'sourceLabel', language: 'lang', lat: 'coordinates.latitude', lon: 'coordinates.longitude' },
      ...{ place_name: 'place.fullName place', place_type: 'place.type' },
      ...{ mention_ids: 'mentionedUsers.id', mention_names: 'mentionedUsers.username' },
      ...{ reply_user_id: 'inReplyToUser.id', reply_user: 'inReplyToUser.username' },
      ...{ repost_user_id: 'retweetedTweet.user.id', repost_user: 'retweetedTweet.user.username' },
      ...{ quote_user_id: 'quotedTweet.user.id', quote_user: 'quotedTweet.user.username' },
    },
    embedded: 'retweetedTweet quotedTweet',
    pointMayBeCorner: true,
  },
  {
    name: "X's web client",
    signs: ['rest_id legacy'],
    fields: {
      ...{
        user_id: `legacy.user_id_str ${xUser('rest_id')}`,
        screen_name: xUser('core.screen_name', 'legacy.screen_name'),
      },
      ...{ location: xUser('location.location', 'legacy.location'), bio: xUser('legacy.description') },
      ...{ post_id: 'rest_id', created_at: 'legacy.created_at', app: 'source', language: 'legacy.lang' },
      ...{ text: 'legacy.full_text', long_text: 'note_tweet.note_tweet_results.result.text' },
      ...{ lon_lat: 'legacy.coordinates.coordinates', place_box: 'legacy.place.bounding_box.coordinates' },
      ...{ place_name: 'legacy.place.full_name', place_type: 'legacy.place.place_type' },
      mention_ids: 'legacy.entities.user_mentions.id_str',
      mention_names: 'legacy.entities.user_mentions.screen_name',
      ...{ reply_user_id: 'legacy.in_reply_to_user_id_str', reply_user: 'legacy.in_reply_to_screen_name' },
      repost_user_id: xInner(X_REPOSTED, 'legacy.user_id_str'),
      quote_user_id: xInner(X_QUOTED, 'legacy.user_id_str'),
      version_ids: 'edit_control.edit_control_initial.edit_tweet_ids edit_control.edit_tweet_ids',
    },
    embedded: [X_REPOSTED, X_QUOTED].map((key) => `${key}.result ${key}.result.tweet`).join(' '),
  },
  {
    name: 'GNIP activity streams',
    signs: ['verb actor postedTime'],
    fields: {
      ...{ user_id: 'actor.id', screen_name: 'actor.preferredUsername', location: 'actor.location.displayName' },
      ...{ bio: 'actor.summary', time_zone: 'actor.twitterTimeZone', post_id: 'id', created_at: 'postedTime' },
      ...{ text: 'body', long_text: 'long_object.body', app: 'generator.displayName', language: 'twitter_lang' },
      ...{ lat_lon: 'geo.coordinates', place_box: 'location.geo.coordinates', place_name: 'location.displayName' },
      ...{ place_type: 'location.twitter_place_type', is_repost: 'verb', repost_user_id: 'object.actor.id' },
      mention_ids: 'long_object.twitter_entities.user_mentions.id_str twitter_entities.user_mentions.id_str',
      mention_names:
        'long_object.twitter_entities.user_mentions.screen_name twitter_entities.user_mentions.screen_name',
      quote_user_id: 'twitter_quoted_status.actor.id',
    },
    embedded: 'object twitter_quoted_status',
    idPrefix: /^(id:twitter\.com|tag:search\.twitter\.com,2005):/,
  },
  {
    name: 'Reddit comments',
    signs: ['created_utc body', 'link_id body'],
    fields: { ...REDDIT_FIELDS, text: 'body', parent_id: 'parent_id' },
    postIdPrefix: 't1_',
    ...REDDIT,
  },
  {
    name: 'Reddit submissions',
    signs: ['selftext', 'created_utc title'],
    fields: { ...REDDIT_FIELDS, headline: 'title', text: 'selftext text' },
    postIdPrefix: 't3_',
    ...REDDIT,
  },
  // A table that is told by its values.
  { name: 'Reddit', signs: [], fields: {}, ...REDDIT },
  {
    // Its `timezone`, `near` and `geo` are the collector's own, and its `place` is the tweet's point.
    name: 'twint',
    signs: ['timezone near tweet', 'timezone conversation_id tweet'],
    fields: {
      ...{ user_id: 'user_id', screen_name: 'username', post_id: 'id', text: 'tweet', language: 'language' },
      ...{ created_at: 'created_at date', utc_offset_of_time: 'timezone', lat_lon: 'place', time_zone: '', point: '' },
    },
  },
  // `lat` and `lng`, which its lat_lng() adds, may be the centre of a whole country.
  { name: 'rtweet', signs: ['coords_coords', 'bbox_coords'], fields: { lat: '', lon: '' } },
  {
    name: 'twarc 1',
    signs: ['retweet_or_quote_user_id', 'parsed_created_at'],
    fields: {
      ...{ lon_lat: 'coordinates', point: '', place_name: 'place' },
      ...{ repost_user_id: 'retweet_or_quote_user_id', repost_user: 'retweet_or_quote_screen_name' },
      ...{ quote_user_id: 'retweet_or_quote_user_id', quote_user: 'retweet_or_quote_screen_name' },
    },
  },
  { name: 'DMI-TCAT', signs: ['from_user_name from_user_id'], fields: { reply_user: 'to_user_name' } },
  { name: '4CAT', signs: ['thread_id long_lat is_withheld'], fields: FOURCAT_FIELDS, pointMayBeCorner: true },
  { name: '4CAT', signs: ['thread_id long_lat'], fields: FOURCAT_FIELDS },
  {
    name: 'twitwi',
    signs: ['timestamp_utc to_userid', 'timestamp_utc collected_via'],
    fields: { created_at: 'timestamp_utc', reply_user_id: 'to_userid', reply_user: 'to_username' },
  },
  {
    name: "Twitter's information operations",
    signs: ['user_reported_location tweet_text'],
    fields: { mention_ids: 'user_mentions' },
    missing: ['absent', 'present'],
  },
  {
    name: 'Meltwater',
    signs: ['Hit_Sentence Twitter_Id'],
    fields: { user_id: 'Twitter_Id', screen_name: 'Influencer', bio: 'Twitter_Bio', app: 'Twitter_Client' },
    idPrefix: /^"|"$/g,
  },
];
