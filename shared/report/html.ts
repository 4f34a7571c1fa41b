import { readFile } from 'node:fs/promises';
import { assetPath } from '../assets.ts';
import type { Evaluation } from '../evaluate/evaluation.ts';
import type { CountsPage, ExplorerData, RunReport } from './data.ts';

export const REPORT_FILE = 'report.html';

/**
 * A page is its shell, which the build makes from web/ with all its code, styles and outlines, followed by its data.
 * With every "<" escaped, no word or name can end the element that holds it.
 */
async function renderPage(shell: 'run' | 'evaluation' | 'explorer' | 'counts', data: object): Promise<Uint8Array[]> {
  const json = JSON.stringify(data).replaceAll('<', '\\u003c');
  const ending = `<script type="application/json" id="data">${json}</script>\n</body>\n</html>\n`;
  return [await readFile(assetPath(`${shell}.html`)), Buffer.from(ending)];
}

export const renderRunReport = (report: RunReport): Promise<Uint8Array[]> => renderPage('run', report);

export async function renderEvaluationReport(evaluation: Evaluation): Promise<string> {
  return Buffer.concat(await renderPage('evaluation', evaluation)).toString();
}

export async function renderExplorer(data: ExplorerData): Promise<string> {
  return Buffer.concat(await renderPage('explorer', data)).toString();
}

export async function renderCounts(data: CountsPage): Promise<string> {
  return Buffer.concat(await renderPage('counts', data)).toString();
}
