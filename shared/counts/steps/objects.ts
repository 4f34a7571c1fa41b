import type { AreaFigures } from '../../report/data.ts';
import type { StudyFacts } from '../../report/methods.ts';
import { workingObject } from '../../run/objects.ts';

export const AREA_FIGURES = workingObject<AreaFigures>('trial', 'area-figures');
export const STUDY_FACTS = workingObject<StudyFacts>('trial', 'study-facts');
