export const X = (name: string, value: number): number => +(process.env['X_' + name] ?? value);
