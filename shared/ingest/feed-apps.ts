import { remembering } from '../bytes/remembering.ts';

/** Posting apps of job boards, weather stations, traffic and earthquake alerts, RSS relays and bot hosts. */
export const FEED_APPS: readonly string[] = [
  '*jobs*',
  'career*',
  'jobhopper',
  'bullhorn*',
  'ziprecruiter*',
  '*weather*',
  'sandaysoft cumulus',
  'cumulusmx',
  'meteobridge',
  'weewx*',
  'iembot',
  'ttn * traffic',
  '511*',
  '*earthquake*',
  'quakesos',
  'trendsmap*',
  'trendinalia*',
  'dlvr.it',
  'twitterfeed',
  'feedblitz',
  'rss*',
  'twittbot*',
  'botbird*',
  'cheap bots*',
  'easybotter',
  'autotweety*',
];

/** Tests an app's name against whole names in which `*` stands for anything. Letter case does not matter. */
export function appMatcher(patterns: readonly string[]): (app: string) => boolean {
  const pieces = patterns.map((pattern) => pattern.toLowerCase().split('*'));
  const matches = (name: string, [head, ...rest]: string[]): boolean => {
    const tail = rest.pop();
    if (tail === undefined) return name === head;
    let at = head.length;
    for (const middle of rest) {
      at = name.indexOf(middle, at);
      if (at < 0) return false;
      at += middle.length;
    }
    return name.startsWith(head) && name.endsWith(tail) && at + tail.length <= name.length;
  };
  return remembering((app) => pieces.some((pattern) => matches(app.trim().toLowerCase(), pattern)));
}
