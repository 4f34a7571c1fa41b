export const GRAPH_METHODS = ['median', 'oja', 'triangle', 'mode', 'random'] as const;
export const WORD_METHODS = ['words', 'friend-words'] as const;
export const METHODS = ['fusion', ...GRAPH_METHODS, ...WORD_METHODS] as const;

/** What Ryoo and Moon compare their method with. Only `evaluate` runs these. */
export const WORD_BASELINES = ['all-words', 'friends-words-alone', 'unprojected', 'cheng'] as const;

export type GraphMethod = (typeof GRAPH_METHODS)[number];
export type Method = (typeof METHODS)[number] | (typeof WORD_BASELINES)[number];
