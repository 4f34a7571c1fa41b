import { COLLECTORS } from '../collectors.ts';
import type { Naming, Rows } from '../table/layout.ts';
import { isBareId, nameColumns } from '../table/names.ts';
import { addressIn } from '../values/addresses.ts';
import { authorIn, findAuthor } from './author.ts';
import { findReplies } from './replies.ts';
import { type Column, columnsOf, OTHER, type Roles, rolesOf, unreadOf, variesWithin } from './sorts.ts';

// A list of headings always lags behind what people write, so the values in a table of posts have the last word.

const TEXT = /text|body|content|comment|message|sentence|toot|skeet|正文|内容|本文|본문|내용/;
const NO_TEXT = /user|author|account|name|flair|location|type|id$|alt/;

const hasPoint = ({ lat, point, lat_lon, lon_lat }: Roles): boolean => Boolean(lat ?? point ?? lat_lon ?? lon_lat);

/** A bare `id` is the user's only as a last resort. */
const withoutBareUser = ({ user_id, ...rest }: Roles): Roles =>
  isBareId(user_id?.name) ? { post_id: user_id, ...rest } : { ...rest, ...(user_id && { user_id }) };

/** The fields that the columns whose heading starts so would be without that start. */
function under(all: readonly Column[], start: RegExp): Roles {
  const bare = all.map(({ name }) => (start.test(name) ? name.replace(start, '') : ''));
  const { user_id, ...rest } = nameColumns(bare, 'posts').columns;
  return rolesOf(
    isBareId(bare[user_id ?? -1])
      ? { post_id: user_id, ...rest }
      : { ...rest, ...(user_id !== undefined && { user_id }) },
    all,
  );
}

/** In a table of comments, `comment_author` and the like are the row's own, and the other columns may be its thread's. */
function withOwnColumns(all: readonly Column[], named: Roles): Roles {
  const { user_id, text, post_id, created_at, parent_id } = under(all, /^(post|toot|status|submission|record)(?=.)/);
  const post: Roles = { user_id, text, post_id, created_at, parent_id, ...named };
  const replies = under(all, /^reply(?!to)/);
  const own = replies.text ? replies : under(all, /^comment(er)?(?=.)/);
  const thread_id = own.post_id === post.post_id ? post.thread_id : own.post_id ? post.post_id : post.thread_id;
  if (own.user_id && (post.user_id ?? post.text) && (own.text ?? all.find(({ name }) => name === 'comment'))) {
    const thread_user = post.user_id === own.user_id ? undefined : post.user_id;
    const parent = replies.text ? undefined : post.parent_id;
    return { community: post.community, parent_id: parent, thread_id: thread_id ?? post.post_id, thread_user, ...own };
  }
  // Beside a post's own author and text, a comment is somebody else's, and its writer has not written the post.
  const isPosts = (column?: Column): boolean => /^(post|submission|self)./.test(column?.name ?? '');
  if (own.user_id ? isPosts(post.text) : own.text && isPosts(post.user_id)) return post;
  if (own.text && post.text && !variesWithin(post.text, post.user_id)) return post;
  return { ...post, thread_id, ...(own.text && { headline: undefined }), ...own };
}

/** Where no heading is known for the text. Gives a warning if the choice is in doubt. */
function findText(all: readonly Column[], roles: Roles): string[] {
  const { user_id: user, bio, location } = roles;
  const worded = unreadOf(all, roles)
    .filter(({ sort = '', name }) => /prose|name|word/.test(sort) && !NO_TEXT.test(name) && !OTHER.test(name))
    .sort((a, b) => b.filled.join('').length - a.filled.join('').length);
  const headed = worded.find(({ name }) => TEXT.test(name));
  // A table of users has prose too, but only once for each.
  const people = (user ?? bio)?.filled ?? [];
  const isOfUsers = (bio ?? location) && new Set(people).size === people.length;
  const isBioText =
    bio?.name === 'description' && variesWithin(user, bio) && new Set(bio.filled).size > 0.9 * bio.filled.length;
  const prose = worded.find(({ sort }) => sort === 'prose') ?? (isBioText ? bio : undefined);
  const text = headed ?? (isOfUsers || roles.headline ? undefined : prose);
  if (!text) return [];
  // Homes and check-ins may come with notes.
  if (hasPoint(roles) && !(headed && (roles.created_at ?? roles.post_id)))
    return [`${text.heading} is not read; if it holds the posts' text, call it text`];
  Object.assign(roles, { text, bio: text === bio ? undefined : bio });
  return headed || text.name === 'title' ? [] : [`no column is called text, so ${text.heading} is taken for it`];
}

/** A title is the author's own on a submission, but not where it is repeated beside each comment. */
function headlineOf(all: readonly Column[], roles: Roles): Column | undefined {
  const { text, parent_id: parent, user_id: user } = roles;
  const start = /^(post|submission)/.exec(text?.name ?? '')?.[0] ?? '';
  const title = roles.headline ?? unreadOf(all, roles).find(({ name }) => name === 'title' || name === `${start}title`);
  const isBesideReply = title?.cells.some((cell, row) => cell && parent?.cells[row]);
  const isOwn = !isBesideReply && !variesWithin(title, user) && !text?.name.startsWith('comment');
  return isOwn || !text || text.name === 'selftext' ? title : undefined;
}

function isReddits({ name, filled: [first = ''] }: Column): boolean {
  const id = /url|link/.test(name) ? (addressIn(first)?.postId ?? '') : first;
  return /subreddit$|^createdutc$/.test(name) || /^(t[13]_\w+|\/?u\/[\w-]+)$/.test(id);
}

/** RedditExtractoR numbers each thread's comments as an outline does. */
function outlineOf(all: readonly Column[], { post_id }: Roles): Roles | undefined {
  const places = all.filter(({ filled }) => filled.every((cell) => /^\d+(_\d+)*$/.test(cell)));
  const outline = places.find(
    (column) => column.filled.join().includes('_') || (column === post_id && column.filled[0] === '1'),
  );
  const thread = all.find(({ sort }) => sort === 'address');
  return outline && thread && { post_id: outline, post_url: thread };
}

function findTimeAndPoint(all: readonly Column[], roles: Roles): void {
  const others = unreadOf(all, roles).filter(({ name }) => !/user|author|account|join/.test(name) && !OTHER.test(name));
  const times = others.filter(
    ({ sort, name }) => sort === 'time' && !/edit|updat|collect|scrap|retriev|fetch/.test(name),
  );
  roles.created_at ??= times.find(({ name }) => /creat|publish|post/.test(name)) ?? times[0];
  if (!hasPoint(roles))
    roles.point = others.find(({ sort, name }) => sort === 'point' && !/place|cent|query|search/.test(name));
}

/** Corrects and completes what the headings of a table of posts say, by its first rows. */
export function withContents(header: readonly string[], rows: Rows, naming: Naming): Naming {
  const all = columnsOf(header, rows);
  const named = rolesOf(naming.columns, all);
  const tool = COLLECTORS[naming.collector ?? -1];
  const isReddit = tool ? tool.isReddit : all.some(isReddits);
  const isOpen = !tool || isReddit;
  const roles = isOpen ? withOwnColumns(all, withoutBareUser(named)) : withoutBareUser(named);
  // The two ends of a tie are no authors.
  const ends = nameColumns(
    header.filter((_, at) => at !== named.user_id?.at),
    'edges',
  ).columns;
  const isTies = !roles.user_id && ends.source !== undefined && ends.target !== undefined;
  if (!isTies && !(tool?.fields.user_id && roles.user_id)) Object.assign(roles, findAuthor(all, roles));
  if (isOpen) findTimeAndPoint(all, roles);
  if (roles.text?.name === 'post' && /address|link/.test(roles.text.sort ?? '')) roles.text = undefined;
  const warnings = roles.text ? [] : findText(all, roles);
  if (isReddit) roles.headline = headlineOf(all, roles);
  if (isReddit && !roles.user_id?.name.endsWith('id')) roles.screen_name ??= roles.user_id;
  const outline = isReddit ? outlineOf(all, roles) : undefined;
  if (outline) Object.assign(roles, outline);
  else warnings.push(...findReplies(all, roles));
  if (roles.thread_user && all.some(({ name }) => name.endsWith('title')))
    warnings.push(
      `only its comments are read, and not the posts by ${roles.thread_user.heading} that they stand beside`,
    );
  if (!roles.user_id && isBareId(named.user_id?.name))
    Object.assign(roles, { user_id: named.user_id, post_id: undefined });
  const collector = naming.collector ?? (isReddit ? COLLECTORS.findIndex(({ name }) => name === 'Reddit') : undefined);
  return {
    columns: Object.fromEntries(
      Object.entries(roles).flatMap(([field, column]) => (column ? [[field, column.at]] : [])),
    ),
    collector,
    name: COLLECTORS[collector ?? -1]?.name,
    isOutline: outline !== undefined,
    isFederated: authorIn(roles.post_url)?.includes('@') || roles.screen_name?.name.endsWith('acct'),
    warnings,
  };
}
