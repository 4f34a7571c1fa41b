import { describeTotals } from '../../shared/counts/table/totals.ts';
import { MAPPED_RADIUS_KM, MIN_GROUP_USERS, type RunReport, type UserMap } from '../../shared/report/data.ts';
import { percent } from '../../shared/stored/wording.ts';
import type { UserGroup } from '../../shared/words/word-table.ts';
import { barChart } from '../chart.ts';
import { areaMap } from '../counts/map.ts';
import { type Measure, measuresOf } from '../counts/measures.ts';
import { type Child, html } from '../dom.ts';
import { figure } from '../figure.ts';
import { count } from '../format.ts';
import type { Backdrop } from '../map/backdrop.ts';
import { circleLayer } from '../map/circles.ts';
import { crowdedPart, type Extent, extentOf } from '../map/extent.ts';
import { createMap } from '../map/map.ts';
import { columns, note } from '../page.ts';

const STRAY_SHARE = 0.01;

const howMany = (users: number): string => (users < MIN_GROUP_USERS ? 'a few' : count(users));

function captionOf({ leastUsers, unmapped, vague }: UserMap): string {
  const sentences = [
    `A circle's area shows its users, of whom there are at least ${leastUsers}.`,
    'Each counts at their best guess.',
    vague > 0 && `Not shown: ${howMany(vague)} with no known town and a radius over ${MAPPED_RADIUS_KM} km.`,
    unmapped > 0 && `Not shown: ${howMany(unmapped)} who live too far from others to form a group.`,
    'Feeds, and accounts that were only mentioned, are left out.',
  ];
  return sentences.filter(Boolean).join(' ');
}

/** All the users, and a close-up where most of them crowd into a small part of that map. */
function userMaps(map: UserMap, backdrop: Backdrop): HTMLElement[] {
  if (map.groups.length === 0) {
    return [
      note(
        `There is no map: it shows only groups of ${MIN_GROUP_USERS} or more users who are known to live near one another.`,
      ),
    ];
  }
  const groups = map.groups.map(([lat, lon, users, side]): UserGroup => [lat, lon, users, side * map.cellDegrees]);
  const mapOf = (title: string, caption: string, extent: Extent, heights: [number, number]): HTMLElement =>
    figure(
      title,
      caption,
      createMap(backdrop, { description: title, extent, layers: [circleLayer(groups, backdrop)] }, heights),
    );
  const whole = extentOf(groups, STRAY_SHARE);
  const crowded = crowdedPart(
    groups,
    whole,
    groups.reduce((sum, [, , users]) => sum + users, map.unmapped + map.vague),
  );
  const isSideBySide = crowded !== undefined && whole.right - whole.left < whole.bottom - whole.top;
  const heights: [number, number] = isSideBySide ? [460, 460] : [220, 600];
  const maps = [mapOf('Located users', captionOf(map), whole, heights)];
  if (crowded) {
    const caption = `This map opens on at least ${percent(Math.floor(100 * crowded.share) / 100)} of the located users.`;
    maps.push(mapOf('Where most of them live', caption, crowded, heights));
  }
  return isSideBySide ? [html('div', { class: 'columns' }, ...maps)] : maps;
}

export function usersSection(report: RunReport, backdrop: Backdrop): Child {
  const { choropleth } = report;
  const caption = `${choropleth ? 'Estimated authors, with 95% intervals' : 'Authors, at their best guesses'}. An area is left out if subtracting it would single out a few people.`;
  const rankings = report.rankings.filter(({ entries }) => entries.length > 1);
  return html(
    'section',
    {},
    choropleth && areaMap(choropleth, backdrop, measuresOf(choropleth.table).at(-1) as Measure),
    choropleth && note([describeTotals(choropleth.table), ...choropleth.table.notes].join(' ')),
    columns(...rankings.map(({ level, entries }) => barChart(`Top ${level}`, caption, entries))),
    ...userMaps(report.map, backdrop),
  );
}
