import { sum } from 'd3';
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
import { crowdedPart, positionsOf, withoutStrays } from '../map/extent.ts';
import { createMap } from '../map/map.ts';
import { Frame } from '../map/view.ts';
import { columns, note } from '../page.ts';

const STRAY_SHARE = 0.01;

function captionOf({ leastUsers, unmapped, vague }: UserMap): string {
  const sentences = [
    `A circle's area shows the authors whose best guess is there, in groups of at least ${leastUsers}, each rounded to the nearest ${MIN_GROUP_USERS}.`,
    vague > 0 && `Not shown: about ${count(vague)} with no named town and a radius over ${MAPPED_RADIUS_KM} km.`,
    unmapped > 0 && `Not shown: about ${count(unmapped)} who live too far from others to form a group.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

/** All the authors, and a close-up where most of them crowd into a small part of that map. */
function authorMaps(map: UserMap, backdrop: Backdrop): Child[] {
  if (map.groups.length === 0) {
    return [
      note(
        `There is no map: it shows only groups of ${MIN_GROUP_USERS} or more authors who are known to live near one another.`,
      ),
    ];
  }
  const groups = map.groups.map(([lat, lon, users, side]): UserGroup => [lat, lon, users, side * map.cellDegrees]);
  const most = withoutStrays(groups, STRAY_SHARE);
  const [whole, total] = [new Frame(positionsOf(most)), sum(groups, ([, , users]) => users)];
  const crowded = crowdedPart(most, total + map.unmapped + map.vague);
  const isSideBySide = crowded !== undefined && whole.width < whole.height;
  const mapOf = (title: string, caption: string, frame: Frame): HTMLElement => {
    const scene = { description: title, frame, layers: [circleLayer(groups, backdrop, 'authors')] };
    return figure(title, caption, createMap(backdrop, scene, isSideBySide ? [460, 460] : [220, 600]));
  };
  const strays = total - sum(most, ([, , users]) => users);
  const maps = [
    mapOf(
      'Located authors',
      `${captionOf(map)}${strays > 0 ? ` The farthest ${count(strays)} may lie outside the opening view.` : ''}`,
      whole,
    ),
    crowded &&
      mapOf(
        'Where most of them live',
        `This map opens on about ${percent(crowded[1])} of the located authors.`,
        new Frame(positionsOf(crowded[0])),
      ),
  ];
  return isSideBySide ? [columns(...maps)] : maps;
}

export function usersSection(report: RunReport, backdrop: Backdrop): Child {
  const { choropleth } = report;
  const caption = `${choropleth ? 'Estimated authors, with 95% intervals' : 'Authors, at their best guesses'}, rounded to the nearest ${MIN_GROUP_USERS}.`;
  const rankings = report.rankings.filter(({ entries }) => entries.length > 1);
  return html(
    'section',
    {},
    choropleth && areaMap(choropleth, backdrop)(measuresOf(choropleth.table).at(-1) as Measure),
    choropleth && note([describeTotals(choropleth.table), ...choropleth.table.notes].join(' ')),
    columns(...rankings.map(({ level, entries }) => barChart(`Top ${level}`, caption, entries))),
    ...authorMaps(report.map, backdrop),
  );
}
